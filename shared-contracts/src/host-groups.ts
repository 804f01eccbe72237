import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { name } from './fields';
import { POLICY_LIMITS } from './limits';

const kind = z.enum(['list', 'rule']);

const values = z.array(z.string().trim().min(1).max(255)).max(POLICY_LIMITS.conditions);

export const membership = z.object({
  kind,
  agent_ids: z.array(entityId).max(POLICY_LIMITS.listed),
  hostnames: values.describe('Whole names, in which * is any text'),
  systems: values.describe("Any part of the system's name, or linux, windows or macos"),
  tags: values,
});

/** What host groups and rules have in common. */
export const orderedEntity = z.object({
  entity_id: entityId,
  organization_id: entityId,
  name: z.string(),
  /** Its position, from 1. An earlier one takes precedence. */
  priority: z.int(),
  /** A provider's, which also holds for its customers. Their lists have it after their own, and they cannot change it. */
  shared: z.boolean(),
  /** Increases with each edit. */
  revision: z.int(),
  updated_by: z.string(),
  updated_at: timestamp,
});

export const hostGroup = orderedEntity.extend(membership.shape).extend({
  /** For the provider of a shared group, its customers' hosts count too. */
  members: z.int(),
  /** The settings that it overrides. */
  own_settings: z.array(z.string()),
});
export type HostGroup = z.infer<typeof hostGroup>;

export const priority = z.int().min(1).optional().describe('Its place, from 1; at first the last');

export const shared = z
  .boolean()
  .optional()
  .describe('For a provider: it also holds for every customer; at first false');

/** What every update takes beside the fields to change. */
export const edit = z.object({
  entity_id: entityId,
  revision: z.int().optional().describe('As it was read. If it has risen since, the answer is 409'),
});

export const membershipBody = membership.partial();
export type MembershipBody = z.input<typeof membershipBody>;

export const previewHostGroupBody = membershipBody.extend({ shared });
export const createHostGroupBody = previewHostGroupBody.extend({ name, priority });
export const updateHostGroupBody = createHostGroupBody.partial().extend(edit.shape);

export const groupPreview = z.object({
  total: z.int(),
  /** The first by name. */
  members: z.array(
    z.object({
      entity_id: entityId,
      hostname: z.string(),
      /** The host's name as given in the console. */
      agent_name: z.string().nullable(),
      system: z.string(),
      /** For a customer's host, in the preview of a shared group. */
      organization_name: z.string().optional(),
    }),
  ),
});
export type GroupPreview = z.infer<typeof groupPreview>;
