import { tenantTable } from './tenant-table';

const RIGHTS = 'select, insert, update, delete';

export const incidents = `
  create table incidents (
    organization_id uuid not null references organizations on delete cascade,
    id uuid not null,
    number integer not null,
    -- A merged one has no alerts. It stays, so that its links lead to merged_into.
    state text not null default 'new'
      check (state in ('new', 'acknowledged', 'contained', 'closed', 'merged')),
    merged_into uuid,
    -- A split adds a value to one part, and its negative to the other. Such two never merge by themselves.
    splits integer[] not null default '{}',
    severity severity not null default 'low',
    variants text[] not null default '{}',
    program text not null default '',
    account text,
    first_agent_id uuid,
    host_count integer not null default 0,
    contained_host_count integer not null default 0,
    alert_count integer not null default 0,
    open_alert_count integer not null default 0,
    first_event_at timestamptz not null,
    last_event_at timestamptz not null,
    opened_at timestamptz not null,
    acknowledge_due_at timestamptz not null,
    contain_due_at timestamptz not null,
    acknowledged_at timestamptz,
    acknowledged_severity severity,
    contained_at timestamptz,
    closed_at timestamptz,
    closed_by text,
    verdict text,
    -- No foreign key: the name stays when the account goes.
    owner_id uuid,
    owner_name text,
    summary text not null default '',
    summary_by text,
    summary_at timestamptz,
    primary key (organization_id, id),
    unique (organization_id, number)
  );
  create index incidents_by_state on incidents (organization_id, state, opened_at);
  ${tenantTable('incidents', RIGHTS)}

  -- The last that was given, which outlasts its incident.
  create table incident_numbers (
    organization_id uuid primary key references organizations on delete cascade,
    number integer not null
  );
  ${tenantTable('incident_numbers', 'select, insert, update')}

  create table incident_alerts (
    organization_id uuid not null,
    group_id uuid not null,
    incident_id uuid not null,
    agent_id uuid not null,
    -- How many of the alert's findings the columns below, and its indicators, take in.
    findings_read bigint not null,
    is_harmless boolean not null,
    program text not null,
    is_program_common boolean not null,
    account text,
    first_event_at timestamptz not null,
    last_event_at timestamptz not null,
    clock_skew_ms bigint not null,
    is_clock_wrong boolean not null,
    processes jsonb not null,
    -- One that may still run was left out of processes.
    has_more_processes boolean not null,
    -- Why stopping its processes is not enough.
    isolation_reason text,
    contained_by text,
    contained_at timestamptz,
    ticks jsonb not null default '{}',
    primary key (organization_id, group_id),
    foreign key (organization_id, group_id) references alert_groups on delete cascade,
    foreign key (organization_id, incident_id) references incidents on delete cascade
  );
  create index incident_alerts_by_incident on incident_alerts (organization_id, incident_id);
  create index incident_alerts_by_host on incident_alerts (agent_id);
  create index incident_alerts_isolated on incident_alerts (organization_id) where contained_by = 'isolated';
  ${tenantTable('incident_alerts', RIGHTS)}

  -- An alert's host, accounts, programs and addresses, and when it had each.
  create table alert_indicators (
    organization_id uuid not null,
    group_id uuid not null,
    -- A digest of the kind and the normalised value.
    key uuid not null,
    -- The event's time in whole joining windows, so that a row spans one at most.
    slot integer not null,
    kind text not null,
    value text not null,
    joins boolean not null,
    is_ancestor boolean not null,
    first_event_at timestamptz not null,
    last_event_at timestamptz not null,
    primary key (organization_id, group_id, key, slot),
    foreign key (organization_id, group_id) references incident_alerts on delete cascade
  );
  create index alert_indicators_by_key on alert_indicators (key, organization_id, slot) where joins;
  ${tenantTable('alert_indicators', RIGHTS)}

  create table incident_events (
    organization_id uuid not null,
    incident_id uuid not null,
    serial bigint generated always as identity,
    at timestamptz not null,
    kind text not null,
    actor_name text,
    description text not null,
    note text,
    primary key (organization_id, incident_id, serial),
    foreign key (organization_id, incident_id) references incidents on delete cascade
  );
  ${tenantTable('incident_events', 'select, insert, update')}

  -- An alert has changed or, without one, a host has answered a command.
  create table incident_tasks (
    organization_id uuid not null references organizations on delete cascade,
    serial bigint generated always as identity,
    agent_id uuid not null,
    group_id uuid,
    primary key (organization_id, serial)
  );
  insert into incident_tasks (organization_id, agent_id, group_id)
    select organization_id, agent_id, id from alert_groups where not dismissed and not drill order by serial;
  ${tenantTable('incident_tasks', 'select, insert, delete')}

  -- The suspicious findings that an incident's timeline can show.
  create table lead_up_events (
    organization_id uuid not null references organizations on delete cascade,
    id uuid not null,
    agent_id uuid not null,
    -- As in alert_indicators. Null for an account that every host has.
    account_key uuid,
    at timestamptz not null,
    received_at timestamptz not null,
    rule jsonb not null,
    process jsonb not null,
    primary key (organization_id, id)
  );
  create index lead_up_events_by_time on lead_up_events (organization_id, at);
  ${tenantTable('lead_up_events', 'select, insert')}

  create table response_targets (
    organization_id uuid primary key references organizations on delete cascade,
    targets jsonb not null
  );
  ${tenantTable('response_targets', 'select, insert, update')}
  create policy inherited on response_targets for select
    using (organization_id in (select managed_by from organizations));
`;
