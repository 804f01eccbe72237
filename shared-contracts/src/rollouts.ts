/** A rollout sends `upgrade` to many agents, in stages. Its figures count only the hosts in the caller's scope. */
import { z } from 'zod';
import { entityId, pagingQuery, repeated, scopeQuery, searchText, timestamp } from './envelope';
import { AGENT_LIMITS, ROLLOUT_DEFAULTS, ROLLOUT_LIMITS } from './limits';

const MAX_CUSTOMERS = 1000;

/** `paused` was chosen by an admin, and `halted` by the server. Both can be resumed. */
export const rolloutState = z.enum(['running', 'paused', 'halted', 'done', 'cancelled']);
export type RolloutState = z.infer<typeof rolloutState>;

export const rolloutHostState = z.enum(['waiting', 'upgrading', 'upgraded', 'failed', 'skipped']);
export type RolloutHostState = z.infer<typeof rolloutHostState>;

export const rolloutCounts = z.object({
  waiting: z.int(),
  upgrading: z.int(),
  upgraded: z.int(),
  failed: z.int(),
  skipped: z.int(),
});
export type RolloutCounts = z.infer<typeof rolloutCounts>;

export const agentRollout = z.object({
  entity_id: entityId,
  version: z.string(),
  state: rolloutState,
  /** Why it is paused, halted or cancelled. */
  reason: z.string().nullable(),
  /** The one that it has reached, from 1. */
  stage: z.int(),
  stages: z.array(rolloutCounts),
  hosts: rolloutCounts,
  /** Set during the wait after a stage. */
  next_stage_at: timestamp.nullable(),
  /** Set once all that are left are offline or under attack. They are skipped at this time. */
  skip_rest_at: timestamp.nullable(),
  wait_minutes: z.int(),
  allowed_failures: z.int(),
  at_once: z.int(),
  offline_hours: z.int(),
  /** The caller may pause, resume and cancel it. */
  can_control: z.boolean(),
  started_by: z.string(),
  started_at: timestamp,
  ended_at: timestamp.nullable(),
});
export type AgentRollout = z.infer<typeof agentRollout>;

const host = z.object({
  /** The agent's. */
  entity_id: entityId,
  organization_id: entityId,
  organization_name: z.string(),
  /** The name given in the console, else its own. */
  hostname: z.string(),
  /** From before the rollout. */
  version: z.string(),
  reason: z.string().nullable(),
});

export const rolloutHost = host.extend({
  rollout_id: entityId,
  stage: z.int(),
  state: rolloutHostState,
  command_id: entityId.nullable(),
  ended_at: timestamp.nullable(),
});
export type RolloutHost = z.infer<typeof rolloutHost>;

export const rolloutsQuery = scopeQuery.extend({ state: repeated(rolloutState) });

export const rolloutHostFilters = scopeQuery.extend({
  rollout_id: entityId.optional(),
  search: searchText,
  state: repeated(rolloutHostState),
  stage: repeated(z.coerce.number().int().min(1).max(ROLLOUT_LIMITS.stages)),
});

const plan = z.object({
  /** Each of these three narrows the hosts in the scope. */
  organization_ids: z.array(entityId).min(1).max(MAX_CUSTOMERS).optional(),
  agent_ids: z.array(entityId).min(1).max(AGENT_LIMITS.atOnce).optional(),
  tag: z.string().trim().toLowerCase().min(1).max(AGENT_LIMITS.tag).optional(),
  stages: z
    .array(z.int().min(1).max(100))
    .min(1)
    .max(ROLLOUT_LIMITS.stages)
    .refine(
      (shares) =>
        shares.at(-1) === 100 && shares.every((share, index) => share > (shares[index - 1] ?? 0)),
      'Give rising percentages that end with 100, such as 10, 50, 100',
    )
    .default(ROLLOUT_DEFAULTS.stages)
    .describe('The percentage of the hosts that each stage reaches, with those before it'),
  /** `spread` takes a host of each customer in turn. `by_customer` takes the smallest customer first. */
  order: z.enum(['spread', 'by_customer']).default('spread'),
});

export const rolloutPreviewBody = plan.extend({
  /** Which hosts to list. */
  show: z.enum(['included', 'left_out']).default('included'),
  page: z.int().min(1).max(1_000_000).default(1),
  per_page: z.int().min(1).max(500).default(25),
});

export const rolloutPreview = z.object({
  version: z.string(),
  /** Why this server can start no rollout at all. */
  refusal: z.string().nullable(),
  included: z.int(),
  /** Of those, the ones that must wait for now, as they are offline or under attack. */
  not_ready: z.int(),
  stages: z.array(z.object({ hosts: z.int(), organizations: z.int() })),
  left_out: z.array(z.object({ reason: z.string(), hosts: z.int() })),
  hosts: z.array(host.extend({ stage: z.int().nullable() })),
});
export type RolloutPreview = z.infer<typeof rolloutPreview>;

const upTo = (min: number, max: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(min).max(max).default(usual);

export const startRolloutBody = plan.extend({
  version: z.string().max(100).optional().describe('As previewed. If another is on offer, 409'),
  wait_minutes: upTo(0, ROLLOUT_LIMITS.waitMinutes, ROLLOUT_DEFAULTS.wait_minutes),
  allowed_failures: upTo(0, ROLLOUT_LIMITS.failures, ROLLOUT_DEFAULTS.allowed_failures),
  at_once: upTo(1, ROLLOUT_LIMITS.atOnce, ROLLOUT_DEFAULTS.at_once),
  offline_hours: upTo(0, ROLLOUT_LIMITS.offlineHours, ROLLOUT_DEFAULTS.offline_hours),
});

export const resumeRolloutBody = z.object({
  /** What becomes of the hosts that failed. Needed if failures have halted it. */
  failed: z.enum(['retry', 'leave']).optional(),
});

export const rolloutsPageQuery = rolloutsQuery.extend(pagingQuery.shape);
export const rolloutHostsQuery = rolloutHostFilters.extend(pagingQuery.shape);
