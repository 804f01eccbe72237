import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { Generated } from 'kysely';
import type { Json, OptionalJson, Tenant } from '../database/columns';

export interface AgentTables {
  agents: Tenant & {
    id: string;
    install_id: string;
    credential_hash: string;
    revoked_at: Date | null;
    hostname: string;
    platform: string;
    system: string;
    architecture: string;
    version: string;
    capabilities: Json<string[]>;
    coverage: OptionalJson<Coverage>;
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
}
