/**
 * Version 1 of the agent protocol, under `/api/agent/v1`. Old agents will use it for years: add only
 * optional fields, and keep open-ended values (capabilities, kinds, causes) as plain strings.
 */
import { z } from 'zod';
import { allowRule } from './allow-rule';
import { copiesStatus } from './copies';
import { entityId, timestamp } from './envelope';
import { processDetails, remoteClient } from './findings';
import { AGENT_LIMITS } from './limits';
import { metricValues } from './metrics';
import { scriptRules, scriptRun } from './script-rules';

export const AGENT_API = '/api/agent/v1';

export const REPORT_LIMITS = { reports: 500, bytes: 4 * 1024 * 1024 } as const;

export const POLL_LIMITS = {
  suspended: 500,
  results: 50,
  samples: 120,
  scriptRuns: 200,
  clients: 100,
} as const;

/** Every agent can read an answer to a poll that is this long. */
export const MAX_POLL_ANSWER_BYTES = 4 * 1024 * 1024;

/** The capability of an agent that watches only its `--watch` folders, whatever the policy says. */
export const OWN_FOLDERS = 'own-folders';

/** The capability of an agent that learns the writing process from the kernel, and so can stop it. */
export const NAMES_WRITERS = 'fanotify';

/** The same on Windows. An agent has it only once its self-test has seen ETW name a writer. */
export const NAMES_WRITERS_ETW = 'etw';

export function namesWriters(capabilities: readonly string[]): boolean {
  return capabilities.includes(NAMES_WRITERS) || capabilities.includes(NAMES_WRITERS_ETW);
}

export { USERS_PROFILES, WINDOWS, WINDOWS_PREVIEW } from './windows';

/** The capability of an agent that follows script policies. */
export const SCRIPT_POLICIES = 'script-policies';

/** The capability of an agent that reads `allow_list_by_parent`. */
export const ALLOWS_BY_PARENT = 'allow-by-parent';

/** The capability of an agent that fetches `policy_parts`. It also reads entries that name a parent. */
export const TAKES_POLICY_PARTS = 'policy-parts';

/** The capability of an agent that carries out commands of this type. */
export function commandCapability(type: string): string {
  return `command:${type}`;
}

export const hostFacts = z.object({
  hostname: z.string().min(1),
  /** As Node names it: `linux`, `darwin`, `win32`. */
  platform: z.string(),
  /** For people: "Debian GNU/Linux 12". */
  system: z.string(),
  architecture: z.string(),
});
export type HostFacts = z.infer<typeof hostFacts>;

const agentDescription = z.object({
  host: hostFacts,
  version: z.string(),
  capabilities: z.array(z.string()).max(200),
});

/** `POST /placement`, with an enrolment key as bearer token, checks these without enrolling. */
export const placement = z.object({
  /** The name or id of the key's own organization, or of one that it manages. */
  customer: z.string().trim().min(1).max(1000).optional(),
  /** Added to those that the host has. */
  tags: z
    .array(z.string().trim().toLowerCase().min(1).max(AGENT_LIMITS.tag))
    .max(AGENT_LIMITS.tags)
    .optional(),
});
export type Placement = z.infer<typeof placement>;

export const placedIn = z.object({ organization_id: entityId, organization_name: z.string() });
export type PlacedIn = z.infer<typeof placedIn>;

/** `POST /enroll`, with an enrolment key as bearer token. */
export const enrollBody = agentDescription.extend({
  /** Made and saved before the first attempt, so that a retry finds the same agent. */
  install_id: entityId,
  ...placement.shape,
});
export type EnrollBody = z.infer<typeof enrollBody>;

export const enrollment = z.object({
  agent_id: entityId,
  organization_id: entityId,
  organization_name: z.string(),
  /** The bearer token of every later call. */
  credential: z.string(),
});
export type Enrollment = z.infer<typeof enrollment>;

export const coverage = z.object({
  /** Such as `folder-watch`. */
  sensor: z.string(),
  folders: z.array(z.string()).max(1000),
  problems: z
    .array(z.object({ folder: z.string().optional(), cause: z.string(), cure: z.string() }))
    .max(100),
});
export type Coverage = z.infer<typeof coverage>;

export const suspendedProcess = processDetails.extend({
  pid: z.int(),
  start_time: z.string(),
  /** By the endpoint's clock. */
  suspended_at: z.string().optional(),
});
export type SuspendedProcess = z.infer<typeof suspendedProcess>;

/** A duration, as the endpoint's clock may be wrong. */
const remaining = { for_ms: z.int().min(0) };

/** A file server's client whose new sessions are stopped. */
export const stoppedClient = remoteClient.extend(remaining);
export type StoppedClient = z.infer<typeof stoppedClient>;

export const blockedAddress = remoteClient.pick({ address: true }).extend(remaining);
export type BlockedAddress = z.infer<typeof blockedAddress>;

export const commandResult = z.object({
  id: entityId,
  /** `running`, `done` or `failed`. A server takes any other as `failed`. */
  state: z.string(),
  message: z.string().optional(),
  output: z.record(z.string(), z.unknown()).optional(),
});
export type CommandResult = z.infer<typeof commandResult>;

export const sample = metricValues.partial().extend({
  /** Increases within a stream, so that a sample sent twice counts once. */
  number: z.int().min(1),
  /** How long ago it was taken. A duration, as the endpoint's clock may be wrong. */
  age_ms: z.int().min(0),
});
export type Sample = z.infer<typeof sample>;

/** The interpreters that have started since the last batch. */
export const scriptActivity = z.object({
  /** Increases within a stream, so that a batch sent twice counts once. */
  number: z.int().min(1),
  runs: z.array(scriptRun).max(POLL_LIMITS.scriptRuns),
});
export type ScriptActivity = z.infer<typeof scriptActivity>;

/** `POST /poll`. */
export const pollBody = agentDescription.extend({
  /** New at each start of the agent. */
  stream: entityId,
  /** Increases with every attempt. If it does not, the agent's memory was cloned. */
  poll_number: z.int().min(1).optional(),
  /** The endpoint's clock, from which the server works out its skew. */
  sent_at: timestamp,
  /** The version of the policy in force, if any. */
  policy_version: z.string().optional(),
  /** The version of a policy that the agent could not read, so that it is not sent again. */
  refused_policy_version: z.string().optional(),
  /** The version of a policy whose parts the agent is fetching, so that they are not listed again. */
  fetching_policy_version: z.string().optional(),
  coverage,
  copies: copiesStatus.optional(),
  /** How many reports the agent has ever had to drop. */
  dropped_reports: z.int().min(0).default(0),
  suspended: z.array(suspendedProcess).max(POLL_LIMITS.suspended).optional(),
  /** How much longer the host is isolated. A duration, as its clock may be wrong. */
  isolated_for_ms: z.int().min(0).optional(),
  stopped_clients: z.array(stoppedClient).max(POLL_LIMITS.clients).optional(),
  blocked_addresses: z.array(blockedAddress).max(POLL_LIMITS.clients).optional(),
  /** Sent until a poll that carries them is answered. */
  results: z.array(commandResult).max(POLL_LIMITS.results).optional(),
  samples: z.array(sample).max(POLL_LIMITS.samples).optional(),
  script_activity: scriptActivity.optional(),
  /** How long the server may hold this poll before it answers. */
  max_wait_ms: z.int().min(0).default(0),
  /** The last poll of a clean stop. */
  stopping: z.boolean().default(false),
});
export type PollBody = z.input<typeof pollBody>;

export const policy = z.object({
  /** Opaque; it changes whenever the rest does. */
  version: z.string(),
  /** Watched when the agent was given no `--watch`. Those that do not exist are skipped. */
  watch_folders: z.array(z.string()),
  alert_only_mode: z.boolean(),
  wiper_alert_only_mode: z.boolean(),
  /** Folders and files that are not watched: absolute paths, or names, in which `*` is any text. */
  exclusions: z.array(z.string()).default([]),
  /** `low`, `normal` or `high`. An agent takes any other as `normal`. */
  sensitivity: z.string().default('normal'),
  decoys: z.boolean().default(false),
  /** Present while `keep_copies` is on. */
  copies: z.object({ budget_mb: z.int(), max_file_mb: z.int(), minutes: z.int() }).optional(),
  /** The enabled variants. If absent, all are enabled. */
  variants: z.array(z.string()).optional(),
  /** What it matches is still reported, so that it can be counted, and is never stopped. */
  allow_list: z.array(allowRule).default([]),
  /** Entries with a parent condition. In `allow_list`, an older agent would ignore that condition. */
  allow_list_by_parent: z.array(allowRule).optional(),
  ...scriptRules.shape,
});
export type Policy = z.infer<typeof policy>;

/** A policy without its version and its allow-list. */
export const policyCore = policy.omit({
  version: true,
  allow_list: true,
  allow_list_by_parent: true,
});

/** It names a part by its content, so a part that the agent has need not be fetched again. */
export const partDigest = z.string().regex(/^[0-9a-f]{32,64}$/);

/** `POST /policy-part`. A part that the agent's policy no longer has is answered with 409 `policy_changed`. */
export const policyPartBody = z.object({ digest: partDigest });

/** One part of a policy has its core, and each of the others some of its allow-list. */
export const policyPart = z.object({
  core: policyCore.optional(),
  allow_list: z.array(allowRule).optional(),
});
export type PolicyPart = z.infer<typeof policyPart>;

export const deliveredCommand = z.object({
  id: entityId,
  type: z.string(),
  data: z.unknown().optional(),
  /** The command must not start after this time. */
  expires_in_ms: z.int(),
});
export type DeliveredCommand = z.infer<typeof deliveredCommand>;

export const newIdentity = z.object({
  agent_id: entityId,
  install_id: entityId,
  credential: z.string(),
});
export type NewIdentity = z.infer<typeof newIdentity>;

export const pollAnswer = z.object({
  server_time: timestamp,
  poll_after_ms: z.int().min(0),
  /** The version of the policy that the agent should have. */
  policy_version: z.string().optional(),
  /** Present when it differs from the agent's own `policy_version`. */
  policy: policy.optional(),
  /** In place of a large `policy`, for an agent that takes parts. */
  policy_parts: z.array(partDigest).optional(),
  /** Oldest first. Each comes again until a poll carries a result for it. */
  commands: z.array(deliveredCommand).optional(),
  /** The agent is a clone of another running agent, and must switch to this identity. */
  identity: newIdentity.optional(),
  /** Two processes use its stream, so it must switch to this one. */
  stream: entityId.optional(),
});
export type PollAnswer = z.infer<typeof pollAnswer>;

/** The data of a report of the kind `crash`. */
export interface CrashReport {
  /** `exception` or `unclean_exit`. */
  cause: string;
  message: string;
  stack?: string;
  version: string;
  occurred_at: string;
}

export const report = z.object({
  /** From 1, increasing within a stream. */
  seq: z.int().min(1),
  /** `finding`, `damage`, `restore` or `crash`. */
  kind: z.string(),
  /** Checked report by report, so that a bad one does not fail the batch. */
  data: z.unknown().optional(),
});
export type Report = z.infer<typeof report>;

/** `POST /reports`. The stream is the one that made the reports, which may be an earlier start's. */
export const reportsBody = z.object({
  stream: entityId,
  reports: z.array(report).min(1).max(REPORT_LIMITS.reports),
});
export type ReportsBody = z.infer<typeof reportsBody>;

export const reportsAnswer = z.object({
  /** Everything in the stream up to this number is committed or rejected, and the agent may delete it. */
  acknowledged: z.int(),
  rejected: z.array(z.object({ seq: z.int(), message: z.string() })),
});
export type ReportsAnswer = z.infer<typeof reportsAnswer>;
