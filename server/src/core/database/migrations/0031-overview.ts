import { tenantTable } from './tenant-table';

const RIGHTS = 'select, insert, update, delete';

export const overview = `
  create table task_snoozes (
    organization_id uuid not null references organizations on delete cascade,
    by_provider boolean not null,
    key text not null,
    until timestamptz not null,
    note text not null,
    by_name text not null,
    subjects text[] not null,
    primary key (organization_id, by_provider, key)
  );
  ${tenantTable('task_snoozes', RIGHTS)}

  drop index alert_groups_history;
  create index alert_groups_history on alert_groups (variant, first_seen) include (organization_id, drill);

  create index deliveries_latest on deliveries (channel_id, serial);

  alter table notification_channels add column silent_sources boolean not null default false;

  create table source_silences (
    organization_id uuid not null references organizations on delete cascade,
    source text not null,
    last_event_at timestamptz not null,
    primary key (organization_id, source)
  );
  ${tenantTable('source_silences', RIGHTS)}

  alter table agents add column failed_drills text[] not null default '{}';

  create table drills (
    organization_id uuid not null,
    -- No foreign key: the drill outlives its command.
    command_id uuid not null,
    agent_id uuid not null,
    variant text not null,
    scheduled boolean not null,
    passed boolean,
    result text,
    at timestamptz not null,
    primary key (organization_id, command_id),
    foreign key (organization_id, agent_id) references agents on delete cascade
  );
  create index drills_by_time on drills (organization_id, at);
  create index drills_by_host on drills (organization_id, agent_id, at);
  ${tenantTable('drills', RIGHTS)}

  create table drill_schedules (
    organization_id uuid not null,
    agent_id uuid not null,
    interval_days integer not null,
    due_at timestamptz not null,
    primary key (organization_id, agent_id),
    foreign key (organization_id, agent_id) references agents on delete cascade
  );
  ${tenantTable('drill_schedules', RIGHTS)}

  create table report_mailings (
    organization_id uuid not null references organizations on delete cascade,
    month text not null,
    status text not null check (status in ('queued', 'retrying', 'sent', 'failed')),
    attempts integer not null default 0,
    detail text,
    sent_to text[] not null default '{}',
    refused jsonb not null default '[]',
    due_at timestamptz not null,
    tried_at timestamptz,
    primary key (organization_id, month)
  );
  ${tenantTable('report_mailings', RIGHTS)}
`;
