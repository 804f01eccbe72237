import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import {
  partDigest,
  policy,
  policyPart,
  type NewIdentity,
  type Policy,
  type PolicyPart,
} from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { attempt, Failure, systemCause } from '../failure';
import { realPath } from '../paths';
import { warn } from '../terminal';
import { makePrivateFolder } from './files';
import {
  IDENTITY_FILE,
  INSTALLATION_FILE,
  loadIdentity,
  saveIdentity,
  saveInstallation,
  type FormerEnrollment,
  type Identity,
  type SavedEnrollment,
} from './identity';
import {
  findFile,
  loadFile,
  moveBack,
  placesOf,
  removeFile,
  saveFile,
  unlessDiskFull,
} from './overflow';
import { announce, homeFolder, runningAgentsIn, type Announcement } from './running';

export type { SavedEnrollment };

const POLICY_FILE = 'policy.json';
const PART_FILE = /^policy-part-(\w+)\.json/;
const partFile = (digest: string): string => `policy-part-${digest}.json`;
const MOVE_BACK_MS = 10_000;

/** What `policy.json` holds of a policy that came in parts. An older agent takes it for no policy. */
const partedPolicy = z.object({ version: z.string(), parts: z.array(partDigest) });
export type PartedPolicy = z.infer<typeof partedPolicy>;

/** What may be in a folder that no agent has finished setting up. */
const HARMLESS_ENTRIES = /^(running|lost\+found|agent\.json.*)$/;

export function defaultStateDir(): string {
  return process.getuid?.() === 0 ? '/var/lib/redoubt-agent' : join(homeFolder(), 'agent');
}

/** The agent's private folder, held by one agent at a time. */
export class StateFolder {
  private readonly timer = setInterval(() => moveBack(this.path), MOVE_BACK_MS).unref();

  private constructor(
    readonly path: string,
    readonly announcement: Announcement,
    private identity: Identity,
  ) {}

  static open(given: string): StateFolder {
    let announcement: Announcement | undefined;
    try {
      const path = prepare(given);
      announcement = claim(path);
      moveBack(path);
      const identity = loadIdentity(path, wasUsed(path));
      // A lost file is left as it is until there is an enrolment to put in its place.
      if (!identity.enrollment && !identity.loss)
        unlessDiskFull(() => saveIdentity(path, identity));
      saveInstallation(path, identity);
      return new StateFolder(path, announcement, identity);
    } catch (error) {
      announcement?.withdraw();
      if (error instanceof Failure) throw error;
      throw new Failure(
        `Cannot use the state folder ${given}: ${systemCause(error)}. Give --state-dir a folder that this user can write to.`,
      );
    }
  }

  get installId(): string {
    return this.identity.install_id;
  }

  get enrollment(): SavedEnrollment | undefined {
    return this.identity.enrollment;
  }

  /** The enrolment, or what is known of one whose credential is lost. */
  get lastEnrollment(): FormerEnrollment | undefined {
    return this.identity.enrollment ?? this.identity.former;
  }

  /** "…/agent.json is missing", if so. */
  get loss(): string | undefined {
    return this.identity.loss;
  }

  /** The server refuses a revoked id for good. */
  renewInstallId(): void {
    this.keep({ ...this.identity, install_id: randomUUID() });
  }

  saveEnrollment(enrollment: SavedEnrollment): void {
    if (enrollment.agent_id !== this.lastEnrollment?.agent_id) {
      removeFile(this.path, POLICY_FILE);
      this.removePolicyParts(new Set());
    }
    this.keep({ install_id: this.installId, enrollment });
  }

  /** It goes on as another agent of its organization, with its policy and the reports that wait. */
  adoptIdentity(old: SavedEnrollment, { install_id, ...granted }: NewIdentity): SavedEnrollment {
    const enrollment = { ...old, ...granted };
    this.keep({ install_id, enrollment });
    const [from, to] = [this.spoolFolder(old.agent_id), this.spoolFolder(granted.agent_id)];
    try {
      if (from !== to && fs.existsSync(from)) fs.renameSync(from, to);
    } catch (error) {
      warn(`Cannot take over the reports in ${from}: ${systemCause(error)}.`);
    }
    return enrollment;
  }

  loadPolicy(): Policy | undefined {
    return loadFile(this.path, POLICY_FILE, policy);
  }

  loadPartedPolicy(): PartedPolicy | undefined {
    return loadFile(this.path, POLICY_FILE, partedPolicy);
  }

  savePolicy(latest: Policy | PartedPolicy): void {
    saveFile(this.path, POLICY_FILE, latest);
  }

  loadPolicyPart(digest: string): PolicyPart | undefined {
    return loadFile(this.path, partFile(digest), policyPart);
  }

  savePolicyPart(digest: string, part: PolicyPart): void {
    saveFile(this.path, partFile(digest), part);
  }

  removePolicyParts(except: Set<string>): void {
    const names = placesOf(this.path).flatMap(
      (place) => attempt(() => fs.readdirSync(place)) ?? [],
    );
    for (const name of names) {
      const digest = PART_FILE.exec(name)?.[1];
      if (digest && !except.has(digest)) removeFile(this.path, name);
    }
  }

  /** One for each enrolment, so that a report can reach only the customer it was made for. */
  spoolFolder(agentId: string): string {
    return join(this.path, 'spool', agentId);
  }

  close(): void {
    clearInterval(this.timer);
    moveBack(this.path);
    this.announcement.withdraw();
  }

  private keep(identity: Identity): void {
    this.identity = identity;
    try {
      saveIdentity(this.path, identity);
      saveInstallation(this.path, identity);
    } catch (error) {
      warn(`Cannot save the new identity: ${systemCause(error)}. It holds until the agent stops.`);
    }
  }
}

/** Whether an agent has had this folder, even if its identity is gone. */
function wasUsed(path: string): boolean {
  const spools = attempt(() => fs.readdirSync(join(path, 'spool'))) ?? [];
  const reminder = z.object({ install_id: z.uuid() });
  return (
    !!findFile(path, IDENTITY_FILE) ||
    !!loadFile(path, INSTALLATION_FILE, reminder) ||
    spools.some((name) => z.uuid().safeParse(name).success)
  );
}

function prepare(given: string): string {
  unlessDiskFull(() => makePrivateFolder(given));
  const path = realPath(given);
  if (!fs.existsSync(path)) return path;
  if (!wasUsed(path) && !fs.readdirSync(path).every((name) => HARMLESS_ENTRIES.test(name))) {
    throw new Failure(
      `${given} holds other files, so it cannot be the state folder. Give --state-dir a new or empty folder.`,
    );
  }
  unlessDiskFull(() => fs.chmodSync(path, 0o700));
  return path;
}

/** Announcing first and looking second means that two agents starting together cannot both win. */
function claim(path: string): Announcement {
  const announcement = announce(path);
  const other = runningAgentsIn(path).find(({ pid }) => pid !== process.pid);
  if (!other) return announcement;
  announcement.withdraw();
  throw new Failure(
    `The state folder ${path} is in use by another agent (process ${other.pid}). Stop that one, or give this one its own --state-dir.`,
  );
}
