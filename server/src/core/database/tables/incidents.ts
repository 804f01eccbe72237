import type { Verdict } from '@redoubt/shared-contracts/alerts';
import type { ProcessTarget } from '@redoubt/shared-contracts/commands';
import type { FindingProcess, Rule, Severity, Variant } from '@redoubt/shared-contracts/findings';
import type {
  ContainedBy,
  IncidentEvent,
  IncidentHost,
  IncidentState,
  ResponseTargets,
} from '@redoubt/shared-contracts/incidents';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, JsonWithDefault, Tenant } from './columns';

/** A process that an alert names by id and start time. Times are epoch milliseconds. */
export interface NamedProcess extends ProcessTarget {
  /** Its latest event's own time, corrected. */
  last_event_ms: number;
  /** What its agent last did to it by itself, and when that was first reported. */
  response?: { action: 'suspended' | 'killed'; at_ms: number };
  /** Its attribution is only `probable`. */
  is_guess?: boolean;
  /** It is a file server's session for this client. */
  client_address?: string;
  is_stopped?: boolean;
}

export type IsolationReason = 'unnamed' | 'guessed' | 'client' | 'too_many' | 'logged';

export type IndicatorKind = 'host' | 'account' | 'program' | 'hash' | 'path' | 'address';

interface EventTimes {
  first_event_at: Date;
  last_event_at: Date;
}

export interface IncidentTables {
  incidents: Tenant &
    EventTimes & {
      id: string;
      number: number;
      state: Generated<IncidentState | 'merged'>;
      merged_into: string | null;
      splits: Generated<number[]>;
      severity: Generated<Severity>;
      variants: Generated<Variant[]>;
      program: Generated<string>;
      account: string | null;
      first_agent_id: string | null;
      host_count: Generated<number>;
      contained_host_count: Generated<number>;
      alert_count: Generated<number>;
      open_alert_count: Generated<number>;
      opened_at: Date;
      acknowledge_due_at: Date;
      contain_due_at: Date;
      acknowledged_at: Date | null;
      /** The severity that it had when it was last acknowledged. */
      acknowledged_severity: Severity | null;
      contained_at: Date | null;
      closed_at: Date | null;
      closed_by: string | null;
      verdict: Verdict | null;
      owner_id: string | null;
      owner_name: string | null;
      ticket_url: string | null;
      summary: Generated<string>;
      summary_by: string | null;
      summary_at: Date | null;
    };
  incident_numbers: Tenant & { number: number };
  incident_alerts: Tenant &
    EventTimes & {
      group_id: string;
      incident_id: string;
      agent_id: string;
      /** The row whose logs raised the alert, where `agent_id` is the agent on the same machine. */
      logged_by: string | null;
      findings_read: number;
      is_harmless: boolean;
      program: string;
      is_program_common: boolean;
      account: string | null;
      clock_skew_ms: number;
      is_clock_wrong: boolean;
      processes: Json<NamedProcess[]>;
      has_more_processes: boolean;
      isolation_reason: IsolationReason | null;
      contained_by: ContainedBy | null;
      contained_at: Date | null;
      ticks: JsonWithDefault<IncidentHost['ticks']>;
    };
  alert_indicators: Tenant &
    EventTimes & {
      group_id: string;
      key: string;
      slot: number;
      kind: IndicatorKind;
      value: string;
      joins: boolean;
      is_ancestor: boolean;
    };
  incident_events: Tenant &
    Pick<IncidentEvent, 'kind' | 'actor_name' | 'description' | 'note'> & {
      incident_id: string;
      serial: GeneratedAlways<number>;
      at: Date;
    };
  incident_tasks: Tenant & {
    serial: GeneratedAlways<number>;
    agent_id: string;
    group_id: string | null;
    /** A Windows host has come, gone or changed its name. */
    matches_hosts: Generated<boolean>;
  };
  lead_up_events: Tenant & {
    id: string;
    agent_id: string;
    account_key: string | null;
    at: Date;
    received_at: Date;
    rule: Json<Rule>;
    process: Json<FindingProcess>;
  };
  response_targets: Tenant & { targets: Json<ResponseTargets> };
}
