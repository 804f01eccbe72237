export const stagedReleases = `
  create table remote_stagings (
    name text primary key,
    version text not null,
    bundled_version text,
    organization_ids uuid[] not null,
    foreign key (name, version) references remote_releases
  );

  -- No foreign key: a bundled release has no row.
  create table remote_failures (
    name text not null,
    version text not null,
    part text not null,
    stage text not null,
    reason text not null,
    location text not null,
    count bigint not null,
    organization_ids uuid[] not null,
    first_at timestamptz not null,
    last_at timestamptz not null,
    primary key (name, version, part, stage, reason, location)
  );

  alter table api_keys add column remotes text[] not null default '{}';
`;
