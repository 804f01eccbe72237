import { tenantTable } from './tenant-table';

export const eventFeed = `
  create table feed_events (
    organization_id uuid not null references organizations on delete cascade,
    serial bigint generated always as identity,
    id uuid not null default gen_random_uuid(),
    position bigint,
    type text not null,
    at timestamptz not null,
    variant text,
    actor_name text,
    description text,
    note text,
    subject jsonb not null
  );
  create unique index feed_events_in_order on feed_events (organization_id, position)
    include (variant) where position is not null;
  create index feed_events_unnumbered on feed_events (serial)
    include (organization_id) where position is null;
  ${tenantTable('feed_events', 'select, insert')}

  create table feed_head (position bigint not null);
  create unique index feed_head_has_one_row on feed_head ((true));
  insert into feed_head values (0);

  create table feed_trims (
    organization_id uuid primary key references organizations on delete cascade,
    position bigint not null,
    head bigint not null
  );
  ${tenantTable('feed_trims', 'select')}

  create table feed_destinations (
    organization_id uuid not null references organizations on delete cascade,
    id uuid not null unique,
    kind text not null check (kind in ('splunk_hec', 'syslog_tls')),
    label text not null,
    enabled boolean not null,
    address text not null,
    all_customers boolean not null,
    index text not null,
    ca_certificate text not null,
    client_certificate text not null,
    token_sealed text,
    client_key_sealed text,
    set_by_id uuid,
    revision integer not null,
    created_at timestamptz not null,
    position bigint not null,
    lease_id uuid,
    due_at timestamptz not null,
    failures integer not null default 0,
    failing_since timestamptz,
    last_error text,
    last_delivered_at timestamptz,
    refused_count bigint not null default 0,
    last_refusal text,
    lost_count bigint not null default 0,
    last_lost_at timestamptz,
    primary key (organization_id, id)
  );
  ${tenantTable('feed_destinations', 'select, insert, update, delete')}
`;
