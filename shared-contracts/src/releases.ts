import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { RELEASE_LIMITS } from './limits';
import { remoteDescription, remoteName, remoteVersion } from './remote';

export const release = z.object({
  name: z.string(),
  version: z.string(),
  /** `bundled` came with the installation. */
  source: z.enum(['bundled', 'published']),
  /** It is what a page that loads now is given. */
  current: z.boolean(),
  /** Why it does not fit the running shell. */
  misfit: z.string().nullable(),
  published_at: timestamp.nullable(),
  published_by: z.string().nullable(),
});
export type Release = z.infer<typeof release>;

const releaseFile = z.object({
  path: z
    .string()
    .max(200)
    .regex(/^[\w@~-][\w@~.-]*(\/[\w@~-][\w@~.-]*)*$/, 'Expected a plain path within the build'),
  /** In base64. */
  content: z.base64(),
});

export const publishBody = z.object({
  description: remoteDescription,
  files: z.array(releaseFile).min(1).max(RELEASE_LIMITS.files),
});
export type PublishBody = z.infer<typeof publishBody>;

export const rollbackBody = z.object({
  name: remoteName,
  /** Without it, the release that the current one replaced. */
  to: z
    .union([remoteVersion, z.literal('bundled')], 'Expected a version such as 1.2.0, or "bundled"')
    .optional(),
});
export type RollbackBody = z.infer<typeof rollbackBody>;

/** The versions in use before and after. Null where the console has no such remote. */
export const releaseChange = z.object({
  name: z.string(),
  previous: z.string().nullable(),
  current: z.string().nullable(),
});
export type ReleaseChange = z.infer<typeof releaseChange>;

/** A release that some organizations get in place of the one that all others have. */
export const stagedRelease = z.object({
  remote: remoteDescription,
  /** Only those that the caller can enter. */
  organization_ids: z.array(entityId),
});
export type StagedRelease = z.infer<typeof stagedRelease>;

/** What the shell reports. It has no free text, since an error's message may quote the page. */
export const remoteFailureBody = z.object({
  name: remoteName,
  version: remoteVersion,
  /** The id of the view or slot that was being opened. */
  part: z.string().max(200),
  stage: z.enum(['load', 'render']),
  reason: z.enum(['download', 'slow', 'incompatible', 'error']),
  /** Where it was thrown: a script of the release, a line and a column. */
  location: z
    .string()
    .regex(/^[\w@~.-]{1,100}\.js:\d{1,7}:\d{1,8}$/)
    .optional(),
});
export type RemoteFailureBody = z.infer<typeof remoteFailureBody>;
