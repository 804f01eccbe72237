import { tenantTable } from './tenant-table';

export const rollouts = `
  -- It belongs to the organization in which it was started. Its hosts may be that one's customers'.
  create table rollouts (
    organization_id uuid not null references organizations on delete cascade,
    id uuid primary key,
    serial bigint generated always as identity,
    version text not null,
    state text not null check (state in ('running', 'paused', 'halted', 'done', 'cancelled')),
    reason text,
    stage integer not null default 1,
    stage_count integer not null,
    next_stage_at timestamptz,
    skip_rest_at timestamptz,
    -- When its waiting hosts were last checked for those that it should skip.
    hosts_checked_at timestamptz,
    wait_minutes integer not null,
    allowed_failures integer not null,
    -- Those that an admin chose to leave when resuming.
    accepted_failures integer not null default 0,
    at_once integer not null,
    offline_hours integer not null,
    -- Whoever started or last resumed it. Its commands are sent in their name.
    sender_id uuid references users on delete set null,
    started_by text not null,
    started_at timestamptz not null,
    ended_at timestamptz
  );
  ${tenantTable('rollouts', 'select, insert')}

  create table rollout_hosts (
    organization_id uuid not null,
    rollout_id uuid not null references rollouts on delete cascade,
    agent_id uuid not null,
    stage integer not null,
    position integer not null,
    state text not null default 'waiting'
      check (state in ('waiting', 'upgrading', 'upgraded', 'failed', 'skipped')),
    reason text,
    from_version text not null,
    command_id uuid,
    ended_at timestamptz,
    primary key (rollout_id, agent_id),
    foreign key (organization_id, agent_id) references agents on delete cascade
  );
  create index rollout_hosts_by_state on rollout_hosts (rollout_id, state, stage, position);
  create index rollout_hosts_by_host on rollout_hosts (organization_id, agent_id);
  create unique index rollout_hosts_open on rollout_hosts (agent_id) where state in ('waiting', 'upgrading');
  ${tenantTable('rollout_hosts', 'select, insert')}
  create policy of_own_hosts on rollouts for select
    using (exists (select from rollout_hosts where rollout_id = rollouts.id));

  -- A Node that the operator has added, for the agent's downloads.
  create table runtimes (
    platform text not null,
    architecture text not null,
    id uuid not null unique,
    version text not null,
    bytes bigint not null,
    parts integer not null,
    source_name text not null,
    source_sha256 text not null,
    added_by text not null,
    added_at timestamptz not null,
    primary key (platform, architecture)
  );

  -- Its program and licence as a gzipped tar, in pieces. They are stored before the runtime itself.
  create table runtime_parts (
    runtime_id uuid not null,
    number integer not null,
    content bytea not null,
    stored_at timestamptz not null,
    primary key (runtime_id, number)
  );
  alter table runtime_parts alter column content set storage external;
`;
