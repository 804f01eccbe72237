import { tenantTable } from './tenant-table';

export const incidentChannels = `
  alter table notification_channels
    drop constraint notification_channels_kind_check,
    add check (kind in ('mail', 'slack', 'webhook', 'pagerduty', 'teams')),
    add column headers_sealed text,
    add column template text not null default '',
    add column follows text not null default 'alerts',
    add column incident_events text[] not null
      default '{opened,spreading,acknowledged,contained,closed,target_missed}',
    add column escalation jsonb not null default '[]';

  alter table incidents add column ticket_url text;

  alter table deliveries add column incident_id uuid;
  create index deliveries_by_incident on deliveries (organization_id, incident_id, serial)
    where incident_id is not null;
  create index deliveries_in_line on deliveries (organization_id, channel_id, status, serial)
    where incident_id is not null;

  -- No foreign key to the channel, whose removal must not wait for an incident's transaction, or fail it.
  create table incident_followers (
    organization_id uuid not null,
    incident_id uuid not null,
    channel_id uuid not null,
    subject text not null,
    first_delivery_id uuid,
    told jsonb not null,
    escalate_at timestamptz,
    check_at timestamptz,
    primary key (organization_id, incident_id, channel_id),
    foreign key (organization_id, incident_id) references incidents on delete cascade
  );
  create index incident_followers_due on incident_followers (check_at) where check_at is not null;
  create index incident_followers_by_channel on incident_followers (channel_id)
    where told ->> 'state' <> 'ended';
  ${tenantTable('incident_followers', 'select, insert, update')}
`;
