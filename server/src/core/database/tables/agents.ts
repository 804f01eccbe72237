import type { Coverage, SuspendedProcess } from '@redoubt/shared-contracts/agent-protocol';
import type { PolicySettings } from '@redoubt/shared-contracts/agent-settings';
import type { Agent } from '@redoubt/shared-contracts/agents';
import type { CommandData, CommandState, CommandType } from '@redoubt/shared-contracts/commands';
import type { CopiesStatus } from '@redoubt/shared-contracts/copies';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { HostSource } from '@redoubt/shared-contracts/ingest';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Json, JsonWithDefault, OptionalJson, Tenant } from './columns';

export interface AgentTables {
  agents: Tenant & {
    id: string;
    install_id: string;
    source: Generated<HostSource>;
    /** Null for a monitor-only host, whose logs come with an API key. */
    credential_hash: string | null;
    /** How many of such a host's events have been journalled. */
    journal_position: Generated<number>;
    revoked_at: Date | null;
    /** The row stays, so that its alerts do. It is revoked too. */
    removed_at: Date | null;
    hostname: string;
    name: string | null;
    tags: Generated<string[]>;
    platform: string;
    system: string;
    architecture: string;
    version: string;
    capabilities: Json<string[]>;
    coverage: OptionalJson<Coverage>;
    /** Null if its last poll said nothing of copies. */
    copies: OptionalJson<CopiesStatus>;
    /** These four follow from the three above. */
    names_writers: GeneratedAlways<boolean>;
    has_coverage_problem: GeneratedAlways<boolean | null>;
    watches_no_folder: GeneratedAlways<boolean | null>;
    copies_state: GeneratedAlways<string | null>;
    own_settings: JsonWithDefault<Partial<PolicySettings>>;
    policy_version: string | null;
    refused_policy_version: string | null;
    /** Those that are on, and out of alert-only mode, in the policy that it has in force. */
    enforced_variants: Generated<Variant[]>;
    /** The interval that its last poll was given. */
    poll_seconds: Generated<number>;
    suspended: JsonWithDefault<SuspendedProcess[]>;
    isolated_until: Date | null;
    stopped_clients: JsonWithDefault<Agent['stopped_clients']>;
    blocked_addresses: JsonWithDefault<Agent['blocked_addresses']>;
    /** That of the last poll. */
    stream: string | null;
    /** The last sample taken from that stream. */
    sample_number: Generated<number>;
    /** And the last batch of script runs. */
    activity_number: Generated<number>;
    cloned: Generated<boolean>;
    clone_of: string | null;
    /** For the logs of a Windows host, the agent on the same machine. It is never a revoked one for long. */
    same_host_as: string | null;
    silence_noted: Generated<boolean>;
    /** The variants whose latest drill failed. */
    failed_drills: Generated<Variant[]>;
    enrolled_at: Date;
    last_poll: Date | null;
    stopped: Generated<boolean>;
    clock_skew_ms: Generated<number>;
    dropped_reports: Generated<number>;
    unseen_crash_logs: Generated<number>;
    unseen_suspicious_processes: Generated<number>;
    unseen_wiper_suspicious_processes: Generated<number>;
  };
  agent_streams: Tenant & {
    agent_id: string;
    stream: string;
    acknowledged: number;
    last_report: Date;
  };
  /** The streams that have polled lately, one for each start of an agent. */
  agent_runs: Tenant & {
    agent_id: string;
    stream: string;
    serial: GeneratedAlways<number>;
    poll_number: number | null;
    last_poll: Date;
    /** It polled again after another run had. */
    returned: Generated<boolean>;
    /** It turned out to be another machine, which is now this agent. */
    moved_to: string | null;
  };
  commands: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    batch_id: string;
    agent_id: string;
    alert_id: string | null;
    command_type: CommandType;
    data: Json<CommandData>;
    /** What it acts on. Commands on one subject repeat or undo each other. */
    subject: string;
    organization_wide: boolean;
    state: CommandState;
    result: string | null;
    output: OptionalJson<Record<string, unknown>>;
    created_by: string;
    created_at: Date;
    expires_at: Date;
    delivered_at: Date | null;
    /** Null exactly while `state` is an open one. */
    ended_at: Date | null;
  };
}
