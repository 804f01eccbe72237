import type { Verdict } from '@redoubt/shared-contracts/alerts';
import type {
  Attribution,
  FileAction,
  Finding,
  FindingResponse,
  Severity,
  Variant,
} from '@redoubt/shared-contracts/findings';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, Tenant } from '../database/columns';

export interface AlertTables {
  alert_groups: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    agent_id: string;
    variant: Variant;
    group_key: string;
    hostname: string;
    drill: boolean;
    severity: Severity;
    rule_id: string;
    rule_title: string;
    rule_technique: string | null;
    summary: string;
    process_name: string;
    process_path: string | null;
    attribution: Attribution;
    folder: string | null;
    file_action: FileAction;
    response: Json<FindingResponse>;
    count: number;
    file_count: number;
    started_ms: number;
    ended_ms: number;
    first_seen: Date;
    last_seen: Date;
    dismissed: Generated<boolean>;
    dismissed_at: Date | null;
    dismissed_by: string | null;
    verdict: Verdict | null;
    note: string | null;
  };
  findings: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    agent_id: string;
    variant: Variant;
    group_id: string | null;
    /** Its place in the group, from 1. */
    position: number | null;
    received_at: Date;
    format: Generated<number>;
    data: Json<Finding>;
  };
}
