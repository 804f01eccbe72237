import type { AlertEvent, Verdict } from '@redoubt/shared-contracts/alerts';
import type { AnalysisResult } from '@redoubt/shared-contracts/analysis';
import type {
  Attribution,
  FileAction,
  Finding,
  FindingResponse,
  ProcessDetails,
  RemoteClient,
  Severity,
  Variant,
} from '@redoubt/shared-contracts/findings';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, OptionalJson, Tenant } from './columns';

export interface AlertTables {
  saved_views: Tenant & {
    id: string;
    user_id: string;
    screen: string;
    name: string;
    query: string;
    shared: boolean;
  };
  alert_groups: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    agent_id: string;
    variant: Variant;
    group_key: string;
    hostname: string;
    /** A copy of `agents.name`. */
    agent_name: string | null;
    drill: boolean;
    severity: Severity;
    rule_id: string;
    rule_title: string;
    rule_technique: string | null;
    summary: string;
    process_name: string;
    script_name: string | null;
    process_path: string | null;
    attribution: Attribution;
    process: Json<ProcessDetails>;
    remote_client: OptionalJson<RemoteClient>;
    folder: string | null;
    file_action: FileAction;
    response: Json<FindingResponse>;
    count: number;
    file_count: number;
    /** The lowest of its findings'. `severity` is the highest. */
    min_severity: Severity;
    /** Of a single finding. */
    min_file_count: number;
    max_file_count: number;
    /** Whether any finding tells of a process that was suspended or killed. */
    was_stopped: boolean;
    /** When the latest finding came whose response alert-only mode withheld. */
    last_withheld_at: Date | null;
    started_ms: number;
    ended_ms: number;
    first_seen: Date;
    last_seen: Date;
    dismissed: Generated<boolean>;
    dismissed_at: Date | null;
    dismissed_by: string | null;
    verdict: Verdict | null;
    note: string | null;
    /** Every note of its history, for the search. */
    notes: string | null;
    assignee_id: string | null;
    assignee_name: string | null;
    /** All that a search looks at, in lower case. Null if that is very long. */
    search_text: GeneratedAlways<string | null>;
  };
  alert_events: Tenant &
    Pick<AlertEvent, 'kind' | 'actor_name' | 'note' | 'verdict' | 'assignee_name'> & {
      group_id: string;
      serial: GeneratedAlways<number>;
      at: Date;
    };
  alert_analyses: Tenant & {
    group_id: string;
    running_since: Date | null;
    result: OptionalJson<AnalysisResult>;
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
    attack_id: string | null;
  };
}
