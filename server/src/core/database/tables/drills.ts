import type { Variant } from '@redoubt/shared-contracts/findings';
import type { Tenant } from './columns';

export interface DrillTables {
  /** A scheduled drill from when it is sent, and one that a person sent from when it has a result. */
  drills: Tenant & {
    command_id: string;
    agent_id: string;
    variant: Variant;
    scheduled: boolean;
    /** Null without a result. */
    passed: boolean | null;
    result: string | null;
    /** When the result came, or else when it was sent. */
    at: Date;
  };
  drill_schedules: Tenant & { agent_id: string; interval_days: number; due_at: Date };
}
