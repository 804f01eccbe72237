const SHARED_TABLES = ['host_groups', 'script_policies'].map(
  (table) => `
  alter table ${table} add column shared boolean not null default false;
  create policy inherited on ${table} for select
    using (shared and organization_id in (select managed_by from organizations));`,
);

export const sharedRules = `
  ${SHARED_TABLES.join('')}

  -- A customer's rule may name a group of its provider's.
  alter table host_groups add unique (id);
  alter table script_policies
    drop constraint script_policies_organization_id_hostgroup_id_fkey,
    add foreign key (hostgroup_id) references host_groups (id) deferrable initially deferred;
  create index script_policies_by_group on script_policies (hostgroup_id);
`;
