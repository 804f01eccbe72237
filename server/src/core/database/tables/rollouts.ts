import type { RolloutHostState, RolloutState } from '@redoubt/shared-contracts/rollouts';
import type { RuntimePlatform } from '@redoubt/shared-contracts/runtimes';
import type { Generated, GeneratedAlways } from 'kysely';
import type { Tenant } from './columns';

export interface RolloutTables {
  rollouts: Tenant & {
    id: string;
    serial: GeneratedAlways<number>;
    version: string;
    state: RolloutState;
    reason: string | null;
    stage: Generated<number>;
    stage_count: number;
    next_stage_at: Date | null;
    skip_rest_at: Date | null;
    hosts_checked_at: Date | null;
    wait_minutes: number;
    allowed_failures: number;
    accepted_failures: Generated<number>;
    at_once: number;
    offline_hours: number;
    sender_id: string | null;
    started_by: string;
    started_at: Date;
    /** Null exactly while it is running, paused or halted. */
    ended_at: Date | null;
  };
  rollout_hosts: Tenant & {
    rollout_id: string;
    agent_id: string;
    stage: number;
    position: number;
    state: Generated<RolloutHostState>;
    reason: string | null;
    from_version: string;
    command_id: string | null;
    ended_at: Date | null;
  };
  runtimes: {
    platform: RuntimePlatform;
    architecture: string;
    id: string;
    version: string;
    bytes: number;
    parts: number;
    source_name: string;
    source_sha256: string;
    added_by: string;
    added_at: Date;
  };
  runtime_parts: { runtime_id: string; number: number; content: Uint8Array; stored_at: Date };
}
