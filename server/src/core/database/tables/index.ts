/** The tables as the migrations leave them. A test compares the two. */
import type { Generated, GeneratedAlways, Selectable } from 'kysely';
import type { AgentTables } from './agents';
import type { AlertTables } from './alerts';
import type { AllowListTables } from './allow-list';
import type { OptionalJson } from './columns';
import type { DamageTables } from './damage';
import type { DrillTables } from './drills';
import type { FeedTables } from './feed';
import type { IdentityTables } from './identity';
import type { IncidentTables } from './incidents';
import type { LogTables } from './logs';
import type { NotificationTables } from './notifications';
import type { PolicyTables } from './policies';
import type { ReleaseTables } from './releases';
import type { ReportTables } from './reports';
import type { RestoreTables } from './restores';
import type { RolloutTables } from './rollouts';
import type { IngestTables } from './shipped-logs';
import type { TenancyTables } from './tenancy';

export interface Tables
  extends
    IdentityTables,
    TenancyTables,
    PolicyTables,
    AgentTables,
    LogTables,
    AlertTables,
    AllowListTables,
    DamageTables,
    RestoreTables,
    RolloutTables,
    IncidentTables,
    NotificationTables,
    DrillTables,
    FeedTables,
    ReportTables,
    IngestTables,
    ReleaseTables {
  redoubt_migrations: { name: string; applied_by: string; applied_at: Generated<Date> };
  settings: {
    name: 'data_key' | 'key_id' | 'key_rotated_at' | 'retired_signing_keys' | 'sample_data';
    value: string;
  };
  audit_log: {
    serial: GeneratedAlways<number>;
    organization_id: string | null;
    at: Date;
    log_type: string;
    action: string;
    actor_kind: string;
    actor_id: string | null;
    actor_name: string;
    ip_address: string | null;
    target_id: string | null;
    before: OptionalJson<object>;
    after: OptionalJson<object>;
  };
}

type Rows = { [Table in keyof Tables]: Omit<Selectable<Tables[Table]>, 'settings_digest'> };

/** A host group's `settings_digest` is only a cache key: it is neither edited nor audited with the row. */
export type Row<Table extends keyof Tables> = Rows[Table];
