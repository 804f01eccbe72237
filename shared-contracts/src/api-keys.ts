import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { expectedRevision, name, revision } from './fields';
import { KEY_REMOTE_LIMIT } from './limits';
import { remoteName } from './remote';

export const keyScope = z.enum(['enroll', 'ingest', 'read', 'write', 'manage', 'publish']);
export type KeyScope = z.infer<typeof keyScope>;

export const keyStatus = z.enum(['active', 'inactive']);
export type KeyStatus = z.infer<typeof keyStatus>;

const key = z.object({
  entity_id: entityId,
  organization_id: entityId,
  label: z.string(),
  status: keyStatus,
  scopes: z.array(keyScope),
  /** With the `publish` scope: the remotes that it may ship. */
  remotes: z.array(z.string()).optional(),
  /** With the `publish` scope, in a list: it is refused, since its maker is no longer a platform admin. */
  is_blocked: z.boolean().optional(),
  /** The start of the secret, enough to recognise it. */
  secret_prefix: z.string(),
  revision,
  parentId: entityId.nullable(),
  created_by: z.string().nullable(),
  created_at: timestamp,
  expires_at: timestamp.nullable(),
  last_used_at: timestamp.nullable(),
});

export const apiKey = key.extend({
  /** The short-lived enrolment keys made from this one. */
  children: z.array(key),
  /** Present once, in the answer to the request that made the key. */
  secret: z.string().optional(),
});
export type ApiKey = z.infer<typeof apiKey>;

/**
 * With `entity_id`, changes the given fields of that key. With `parentId`, makes an enrolment key
 * that lasts 24 hours. Otherwise makes a key, which needs a label.
 */
export const saveApiKeyBody = z.object({
  entity_id: entityId.optional(),
  parentId: entityId.optional(),
  revision: expectedRevision,
  label: name.optional(),
  status: keyStatus.optional(),
  scopes: z.array(keyScope).min(1, 'Choose at least one scope').optional(),
  /** For the `publish` scope. They need not exist yet. */
  remotes: z.array(remoteName).max(KEY_REMOTE_LIMIT).optional(),
  expires_at: z.iso.datetime({ offset: true }).nullish(),
});
export type SaveApiKeyBody = z.input<typeof saveApiKeyBody>;

export const deleteApiKeyBody = z.object({
  entity_id: entityId,
  revoke_footprint: z
    .boolean()
    .default(false)
    .describe('Also end the keys, open invitations and channel destinations that this key set up'),
});
