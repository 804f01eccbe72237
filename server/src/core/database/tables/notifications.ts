import type { Severity, Variant } from '@redoubt/shared-contracts/findings';
import type { IngestSource } from '@redoubt/shared-contracts/ingest';
import type { ChannelKind, DeliveryStatus } from '@redoubt/shared-contracts/notifications';
import type { ColumnType, Generated, GeneratedAlways } from 'kysely';
import type { Json, Tenant } from './columns';

export interface NotificationTables {
  notification_channels: Tenant & {
    id: string;
    kind: ChannelKind;
    label: string;
    enabled: Generated<boolean>;
    addresses: Generated<string[]>;
    url_sealed: string | null;
    secret_sealed: string | null;
    min_severity: Generated<Severity>;
    variants: Generated<Variant[]>;
    silent_agents: Generated<boolean>;
    silent_sources: Generated<boolean>;
    all_customers: Generated<boolean>;
    digest_minutes: Generated<number>;
    created_at: Date;
  };
  channel_destinations: Tenant & { channel_id: string; destination: string; added_by_id: string };
  /** The last silence of a source of shipped logs that was told of. */
  source_silences: Tenant & { source: IngestSource; last_event_at: Date };
  deliveries: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    owner_id: string;
    channel_id: string;
    channel_label: string;
    status: DeliveryStatus;
    news: Json<NotificationBatch>;
    weight: number | null;
    attempts: Generated<number>;
    detail: string | null;
    /** The recipients of a mail that the mail server took. */
    sent_to: Generated<string[]>;
    /** Those that it refused for good. */
    refused: ColumnType<RefusedRecipient[], string | undefined, string>;
    due_at: Date;
    sent_at: Date | null;
  };
}

export interface AlertItem {
  kind: 'alert';
  entity_id: string;
  variant: Variant;
  severity: Severity;
  /** Set when an open alert has become more severe. */
  previous_severity?: Severity;
  drill: boolean;
  hostname: string;
  /** The name that the host was given in the console, if any. */
  agent_name?: string;
  rule: string;
  summary: string;
}

export interface SilentAgentItem {
  kind: 'silent_agent';
  entity_id: string;
  hostname: string;
}

export interface SilentSourceItem {
  kind: 'silent_source';
  source: IngestSource;
  hosts: number;
  last_event_at: string;
}

export interface FailedDrillItem {
  kind: 'failed_drill';
  /** The agent's. */
  entity_id: string;
  hostname: string;
  variant: Variant;
  summary: string;
}

export type NotificationItem = AlertItem | SilentAgentItem | SilentSourceItem | FailedDrillItem;

export interface NotificationBatch {
  /** The most severe. The counts are of all. */
  items: NotificationItem[];
  alerts: number;
  silent_agents: number;
  /** These two are left out where there are none. */
  silent_sources?: number;
  failed_drills?: number;
}

export interface RefusedRecipient {
  address: string;
  /** "550 No such user". */
  reply: string;
  /** A retry cannot help. */
  permanent: boolean;
}
