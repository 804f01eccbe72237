import { z } from 'zod';
import { coverage } from './agent-protocol';
import {
  entityId,
  flag,
  pagingQuery,
  repeated,
  scopeQuery,
  searchText,
  timestamp,
} from './envelope';

/** `stopped` said goodbye; `silent` did not. */
export const agentStatus = z.enum(['online', 'late', 'silent', 'stopped']);
export type AgentStatus = z.infer<typeof agentStatus>;

export const agent = z.object({
  entity_id: entityId,
  organization_id: entityId,
  hostname: z.string(),
  platform: z.string(),
  system: z.string(),
  architecture: z.string(),
  version: z.string(),
  capabilities: z.array(z.string()),
  status: agentStatus,
  alert_only_mode: z.boolean(),
  /** Null until the first poll. */
  coverage: coverage.nullable(),
  enrolled_at: timestamp,
  last_poll: timestamp.nullable(),
  /** The endpoint's clock minus the server's. */
  clock_skew_ms: z.number(),
  dropped_reports: z.int(),
  open_alerts: z.int(),
  unseen_crash_logs: z.int(),
  unseen_suspicious_processes: z.int(),
});
export type Agent = z.infer<typeof agent>;

export const agentFilters = scopeQuery.extend({
  search: searchText,
  status: repeated(agentStatus),
});

export const agentsQuery = agentFilters.extend(pagingQuery.shape).extend({
  sort_by: z
    .enum(['hostname', 'system', 'version', 'last_poll', 'enrolled_at'])
    .default('hostname'),
  sort_desc: flag.default(false),
});
