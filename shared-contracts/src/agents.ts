import { z } from 'zod';
import { coverage, suspendedProcess } from './agent-protocol';
import { policySettings } from './agent-settings';
import { commandType } from './commands';
import { copiesStatus } from './copies';
import {
  entityId,
  flag,
  pagingQuery,
  repeated,
  scopeQuery,
  searchText,
  timestamp,
} from './envelope';
import { expectedRevision, revision } from './fields';
import { remoteClient } from './findings';
import { hostSource } from './ingest';
import { AGENT_LIMITS } from './limits';
import { protectionGap, protectionState } from './protection';

/** `stopped` reported a clean stop; `silent` did not. `quiet` is a monitor-only host with no new event. */
export const agentStatus = z.enum(['online', 'late', 'silent', 'quiet', 'stopped', 'revoked']);
export type AgentStatus = z.infer<typeof agentStatus>;

/** How much of its policy an agent is too old to take. */
export const policyShortfall = z.object({ allow_list_entries: z.int(), script_rules: z.int() });
export type PolicyShortfall = z.infer<typeof policyShortfall>;

/** Whether a host keeps copies of the files that are changed, as of its last poll. */
export const agentCopies = copiesStatus.extend({
  /** `too_old`: the agent needs an upgrade. `no_agent`: the host only ships its logs. */
  state: z.enum(['on', 'off', 'starting', 'unavailable', 'too_old', 'no_agent']),
});
export type AgentCopies = z.infer<typeof agentCopies>;

export const agent = z.object({
  entity_id: entityId,
  organization_id: entityId,
  organization_name: z.string(),
  /** As the host reports it. */
  hostname: z.string(),
  /** The name given in the console. */
  name: z.string().nullable(),
  tags: z.array(z.string()),
  /** The revision of its name and tags. */
  revision,
  /** Any but `agent` is monitor-only: it takes no command, and `last_poll` is its last event's arrival. */
  source: hostSource,
  platform: z.string(),
  system: z.string(),
  architecture: z.string(),
  version: z.string(),
  /** It is not revoked, and its version is lower than the one on offer. */
  outdated: z.boolean(),
  capabilities: z.array(z.string()),
  /** The command types that it accepts. */
  commands: z.array(commandType),
  status: agentStatus,
  /** In the variant that was asked about. Null once it is revoked. */
  protection: protectionState.nullable(),
  /** Empty for a host that is protected, monitor-only or revoked. */
  protection_gaps: z.array(protectionGap),
  /** The mode that its policy gives it, in the variant that was asked about. */
  alert_only_mode: z.boolean(),
  /** Its effective settings. */
  settings: policySettings,
  /** The settings that it overrides. */
  own_settings: z.array(policySettings.keyof()),
  /** Its last poll showed all of the present policy in force. */
  policy_applied: z.boolean(),
  /** Null unless it needs an upgrade to take all of its policy. */
  policy_shortfall: policyShortfall.nullable(),
  /** Null until the first poll. */
  coverage: coverage.nullable(),
  /** Null for an agent that has not polled yet, or is revoked. */
  copies: agentCopies.nullable(),
  /** As of the last poll, which for a revoked agent may be long ago. */
  suspended_processes: z.array(suspendedProcess.extend({ script_name: z.string().nullable() })),
  /** Null unless it is isolated now. */
  isolated_until: timestamp.nullable(),
  /** The clients of its file servers whose new sessions it stops. */
  stopped_clients: z.array(remoteClient.extend({ until: timestamp })),
  blocked_addresses: z.array(z.object({ address: z.string(), until: timestamp })),
  /** Two live machines had this identity, and nobody has cleared the flag yet. */
  cloned: z.boolean(),
  /** The agent whose identity it arrived with. */
  clone_of: entityId.nullable(),
  /** For the logs of a Windows host, the agent on the same machine. Incidents and counts of hosts name only that. */
  same_host_as: entityId.nullable(),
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

/** An organization's defaults, for agents that do not override them. */
export const fleetSettings = agent.pick({ alert_only_mode: true, settings: true });
export type FleetSettings = z.infer<typeof fleetSettings>;

const tag = z.string().trim().toLowerCase().min(1).max(AGENT_LIMITS.tag);
const tags = z.array(tag).max(AGENT_LIMITS.tags);

export const agentCondition = z.enum([
  'isolated',
  'suspended_processes',
  'cloned',
  'lost_coverage',
  'wrong_clock',
  'outdated',
  'cannot_stop',
  'cannot_keep',
  'failed_drill',
]);
export type AgentCondition = z.infer<typeof agentCondition>;

/** A repeated filter matches any of its values. */
export const agentFilters = scopeQuery.extend({
  search: searchText,
  status: repeated(agentStatus),
  source: repeated(hostSource),
  tag: repeated(tag),
  version: repeated(z.string().max(500)),
  /** Gives each machine once, as the counts do: a row with `same_host_as` is left out. */
  protection: repeated(protectionState),
  /** `alert_only` goes by the setting. `protect` is the same as `protection=protected`. */
  mode: repeated(z.enum(['alert_only', 'protect', 'monitor_only'])),
  condition: repeated(agentCondition),
});

export const agentsExportQuery = agentFilters.extend({
  sort_by: z
    .enum(['hostname', 'system', 'version', 'last_poll', 'enrolled_at'])
    .default('hostname'),
  sort_desc: flag.default(false),
});

export const agentsQuery = agentsExportQuery.extend(pagingQuery.shape);

export const tagCount = z.object({ tag: z.string(), total: z.int() });
export type TagCount = z.infer<typeof tagCount>;

export const agentVersions = z.object({
  offered: z.string(),
  /** Of the agents that are not revoked. */
  versions: z.array(z.object({ version: z.string(), outdated: z.boolean(), agents: z.int() })),
});
export type AgentVersions = z.infer<typeof agentVersions>;

/** Changes the given fields of the agents named. Naming none resets the counters of all. */
export const updateAgentsBody = z.object({
  entity_id: entityId.optional(),
  entity_ids: z.array(entityId).min(1).max(AGENT_LIMITS.atOnce).optional(),
  revision: expectedRevision,
  /** Null or empty returns to the host's own name. */
  name: z.string().trim().max(AGENT_LIMITS.name).nullish(),
  tags: tags.optional(),
  add_tags: tags.optional(),
  remove_tags: tags.optional(),
  cloned: z.literal(false).optional(),
  /** Admins only, and permanent: the agent is refused from then on, and stays listed. */
  revoked: z.literal(true).optional(),
  /** Admins only, and permanent: revokes it and takes it off the list. Its alerts stay. */
  removed: z.literal(true).optional(),
  unseen_crash_logs: z.literal(0).optional(),
  unseen_suspicious_processes: z.literal(0).optional(),
});
export type UpdateAgentsBody = z.input<typeof updateAgentsBody>;
