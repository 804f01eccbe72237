import { z } from 'zod';
import { alertGroup } from './alerts';
import { entityId, flag, moment, pagingQuery, searchText, timestamp } from './envelope';
import { variant } from './findings';
import { TRIAGE_LIMITS } from './limits';

const variantOrBoth = z.enum([...variant.options, 'both']);

const authorship = { reason: z.string().nullable(), created_by: z.string(), created_at: timestamp };

/** A further hash of its parent's program, such as that of the next version. */
export const allowedHash = z.object({
  entity_id: entityId,
  parentId: entityId,
  sha256: z.string(),
  ...authorship,
});
export type AllowedHash = z.infer<typeof allowedHash>;

export const allowedProcess = z.object({
  entity_id: entityId,
  /** Who keeps the entry: for one that covers all of a provider's customers, that provider. */
  organization_id: entityId,
  organization_name: z.string(),
  all_customers: z.boolean(),
  hidden: z.boolean(),
  variant: variantOrBoth,
  name: z.string(),
  path: z.string().nullable(),
  sha256: z.string().nullable(),
  signer: z.string().nullable(),
  hostname: z.string().nullable(),
  user: z.string().nullable(),
  script: z.string().nullable(),
  command_line: z.string().nullable(),
  ...authorship,
  expires_at: timestamp.nullable(),
  expired: z.boolean(),
  /** Findings that it kept out of the queue, in the organizations that the caller asked about. */
  hit_count: z.int(),
  last_hit: timestamp.nullable(),
  children: z.array(allowedHash),
});
export type AllowedProcess = z.infer<typeof allowedProcess>;

export const allowListFilters = z.object({ search: searchText, expired: flag.optional() });

export const allowListQuery = allowListFilters.extend(pagingQuery.shape).extend({
  sort_by: z.enum(['created_at', 'name', 'hit_count', 'expires_at']).default('created_at'),
  sort_desc: flag.default(true),
});

const text = (longest: number): z.ZodOptional<z.ZodNullable<z.ZodString>> =>
  z.string().trim().max(longest).nullable().optional();

/** Every condition that is given must hold. A blank one counts as not given. */
export const allowBody = z.object({
  /** Replaces this entry. */
  entity_id: entityId.optional(),
  /** Adds `sha256` to this entry, as a child. */
  parentId: entityId.optional(),
  /** For people. Without it, the entry is named after its path, signer or hash. */
  name: text(200),
  path: text(4096),
  sha256: text(200),
  signer: text(500),
  hostname: text(255),
  user: text(255),
  script: text(4096),
  command_line: text(4096),
  /** Without it, the variant of the route. */
  variant: variantOrBoth.optional(),
  /** In a provider: for the provider and every client that it manages. */
  all_customers: z.boolean().default(false),
  hidden: z.boolean().default(false),
  reason: text(1000),
  expires_at: moment.nullable().optional(),
  /** The preview's `entity_ids`. With them, an alert that came after the preview stays open. */
  closes: z.array(entityId).max(TRIAGE_LIMITS.matching).optional(),
});
export type AllowBody = z.input<typeof allowBody>;

export const allowPreview = z.object({
  /** Every open alert that saving would close. */
  entity_ids: z.array(entityId),
  /** The first 200 of them. */
  alerts: z.array(alertGroup),
  /** Why the entry allows more than it may seem to. */
  warnings: z.array(z.string()),
});
export type AllowPreview = z.infer<typeof allowPreview>;

export const savedAllowance = allowedProcess.extend({ closed_alerts: z.array(entityId) });
export type SavedAllowance = z.infer<typeof savedAllowance>;
