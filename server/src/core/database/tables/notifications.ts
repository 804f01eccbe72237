import type { Severity, Variant } from '@redoubt/shared-contracts/findings';
import type { IngestSource } from '@redoubt/shared-contracts/ingest';
import type { Incident, ResponseStep } from '@redoubt/shared-contracts/incidents';
import type {
  ChannelFollows,
  ChannelKind,
  DeliveryStatus,
  EscalationStep,
  IncidentNewsType,
  IncidentTopic,
} from '@redoubt/shared-contracts/notifications';
import type { ColumnType, Generated, GeneratedAlways } from 'kysely';
import type { Json, JsonWithDefault, Tenant } from './columns';

export interface NotificationTables {
  notification_channels: Tenant & {
    id: string;
    kind: ChannelKind;
    label: string;
    enabled: Generated<boolean>;
    addresses: Generated<string[]>;
    url_sealed: string | null;
    /** A webhook's signing secret, or PagerDuty's integration key. */
    secret_sealed: string | null;
    /** A JSON object of a webhook's secret headers. */
    headers_sealed: string | null;
    template: Generated<string>;
    follows: Generated<ChannelFollows>;
    incident_events: Generated<IncidentTopic[]>;
    escalation: JsonWithDefault<EscalationStep[]>;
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
    incident_id: string | null;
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
  /** A channel that follows an incident. It is kept by the incident's organization. */
  incident_followers: Tenant & {
    incident_id: string;
    channel_id: string;
    /** Of every mail about the incident. */
    subject: string;
    first_delivery_id: string | null;
    told: Json<Told>;
    escalate_at: Date | null;
    /** When something may be due although the incident has not changed. */
    check_at: Date | null;
  };
}

/** Of worse news: more hosts, or the end of containment. */
export interface Gathering {
  /** Whether some is waiting to be told. */
  is_open: boolean;
  /** When that began or, if it has been told, when it was. */
  since_ms: number;
  /** How many such messages have followed each other, and when the last did. */
  count: number;
  told_ms: number;
}

/** How far a channel has followed an incident. Times are epoch milliseconds. */
export interface Told {
  state: 'new' | 'acknowledged' | 'ended';
  severity: Severity;
  host_count: number;
  is_contained: boolean;
  missed: ResponseStep[];
  gathering?: Gathering;
  /** How many steps have been taken, and since when the next has been waiting. */
  escalation?: { steps: number; since_ms: number };
}

/** What happened to an incident. Webhooks receive it, so fields are only ever added. */
export interface IncidentChange {
  type: IncidentNewsType;
  /** For `spreading`: since the last such message. */
  new_host_count?: number;
  /** For `acknowledged`. Null for an incident that was split off one that had been. */
  acknowledged_by?: string | null;
  /** For `target_missed`. */
  target?: ResponseStep;
  /** For `escalated`, from 1. */
  escalation_step?: number;
  /** For `merged`. */
  merged_into?: Pick<Incident, 'entity_id' | 'number'>;
}

export interface IncidentNews extends IncidentChange {
  at: string;
  /** As it was then. */
  incident: Incident;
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
  /** A message about an incident has this, and no items. */
  about_incident?: IncidentNews;
}

export interface RefusedRecipient {
  address: string;
  /** "550 No such user". */
  reply: string;
  /** A retry cannot help. */
  permanent: boolean;
}
