/** A runtime is a Node that the operator has added, to go into the agent's download for its processor. */
import { z } from 'zod';
import { entityId, timestamp } from './envelope';

/** A part in base64 fits the 1 MB that proxies commonly allow a request. */
export const RUNTIME_LIMITS = { partBytes: 512 * 1024, parts: 400 } as const;

/** As Node names them. */
export const runtimePlatform = z.enum(['linux', 'win32', 'darwin']);
export type RuntimePlatform = z.infer<typeof runtimePlatform>;

export const runtime = z.object({
  entity_id: entityId,
  platform: runtimePlatform,
  architecture: z.string(),
  version: z.string(),
  /** As stored. */
  bytes: z.int(),
  /** The file that the operator gave, and its sum. */
  source_name: z.string(),
  source_sha256: z.string(),
  added_by: z.string(),
  added_at: timestamp,
});
export type Runtime = z.infer<typeof runtime>;

/** A piece of a gzipped tar that holds `node/node` or `node/node.exe`, and perhaps `node/LICENSE`. */
export const runtimePartBody = z.object({
  /** The caller chooses it, anew for each upload. */
  upload_id: entityId,
  number: z.int().min(1).max(RUNTIME_LIMITS.parts),
  content: z.base64().max(Math.ceil(RUNTIME_LIMITS.partBytes / 3) * 4),
});

export const addRuntimeBody = z.object({
  upload_id: entityId,
  source_name: z.string().min(1).max(255),
  source_sha256: z.string().regex(/^[0-9a-f]{64}$/, 'Expected 64 hexadecimal digits'),
});
export type AddRuntimeBody = z.infer<typeof addRuntimeBody>;

export const runtimeChange = z.object({
  runtime,
  /** The one that it took the place of, for the same system and processor. */
  replaced: runtime.nullable(),
});
export type RuntimeChange = z.infer<typeof runtimeChange>;
