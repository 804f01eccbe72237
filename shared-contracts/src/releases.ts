import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { RELEASE_LIMITS, STAGED_ORGANIZATION_LIMIT } from './limits';
import { remoteDescription, remoteName, remoteVersion } from './remote';

const namedOrganization = z.object({ entity_id: entityId, name: z.string() });

export const release = z.object({
  name: z.string(),
  version: z.string(),
  /** `bundled` came with the installation. */
  source: z.enum(['bundled', 'published']),
  /** It is what a page that loads now is given, unless its organization has a staged release. */
  current: z.boolean(),
  /** Why it does not fit the running shell. */
  misfit: z.string().nullable(),
  published_at: timestamp.nullable(),
  published_by: z.string().nullable(),
  /** Null unless it is staged. Deleted organizations are left out. */
  staged_for: z.array(namedOrganization).nullable(),
  /** The published version that rolling back from it returns to. Null for the bundled one, or none. */
  replaces: z.string().nullable(),
  /** A sentence for each part of it that the running shell leaves out. */
  warnings: z.array(z.string()),
  /** How many the shell has reported. */
  failures: z.object({ load: z.int(), render: z.int() }),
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

/** Each by its `entity_id` or its name. A provider's clients are not implied. */
const chosenOrganizations = z
  .array(z.string().trim().min(1, "Expected an organization's name or entity_id").max(200))
  .min(1, 'Choose at least one organization')
  .max(STAGED_ORGANIZATION_LIMIT);

/** The versions that the caller saw in use. If they have changed since, the call is refused. */
const seenVersions = z.object({
  current: remoteVersion.nullable(),
  staged: remoteVersion.nullable(),
  /** The organizations that it was staged for. */
  organization_ids: z.array(entityId).max(STAGED_ORGANIZATION_LIMIT).optional(),
});
export type SeenVersions = z.infer<typeof seenVersions>;

export const publishBody = z.object({
  description: remoteDescription,
  files: z.array(releaseFile).min(1).max(RELEASE_LIMITS.files),
  /** Stages it for these. Without them it goes to everyone, and any staging of the remote ends. */
  organizations: chosenOrganizations.optional(),
});
export type PublishBody = z.infer<typeof publishBody>;

export const stageBody = z.object({
  name: remoteName,
  /** A published release. */
  version: remoteVersion,
  /** They replace the earlier ones. */
  organizations: chosenOrganizations,
  seen: seenVersions.optional(),
});
export type StageBody = z.infer<typeof stageBody>;

export const promoteBody = z.object({
  name: remoteName,
  /** The staged version that the caller saw. */
  version: remoteVersion,
});
export type PromoteBody = z.infer<typeof promoteBody>;

export const rollbackBody = z.object({
  name: remoteName,
  /** Without it, a staged release is withdrawn, or else the current one gives way to the one that it replaced. */
  to: z
    .union([remoteVersion, z.literal('bundled')], 'Expected a version such as 1.2.0, or "bundled"')
    .optional(),
  seen: seenVersions.optional(),
});
export type RollbackBody = z.infer<typeof rollbackBody>;

/** The versions for everyone, before and after. Null where the console has no such remote. */
export const releaseChange = z.object({
  name: z.string(),
  previous: z.string().nullable(),
  current: z.string().nullable(),
  /** What is staged now. */
  staged: z.object({ version: z.string(), organizations: z.array(namedOrganization) }).optional(),
  /** The version that was staged, and that nobody gets any more. */
  withdrawn: z.string().optional(),
  warnings: z.array(z.string()).optional(),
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

/** All reports of one kind about a release. */
export const remoteFailure = remoteFailureBody.pick({ stage: true, reason: true }).extend({
  /** Null where the release has no such part, or has too many kinds of failure to keep each. */
  part: z.string().nullable(),
  location: z.string().nullable(),
  count: z.int(),
  /** The first few in which it happened. */
  organizations: z.array(namedOrganization),
  first_at: timestamp,
  last_at: timestamp,
});
export type RemoteFailure = z.infer<typeof remoteFailure>;
