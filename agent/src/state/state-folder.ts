import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import {
  enrollment,
  policy,
  type NewIdentity,
  type Policy,
} from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { Failure, systemCause } from '../failure';
import { warn } from '../terminal';
import { makePrivateFolder, readJson, writeJson } from './files';
import { announce, homeFolder, runningAgentsIn, type Announcement } from './running';

const FORMAT = 1;
const IDENTITY_FILE = 'agent.json';
const POLICY_FILE = 'policy.json';

/** What may be in a folder that no agent has finished setting up. */
const HARMLESS_ENTRIES = /^(running|lost\+found|agent\.json.*)$/;

const savedEnrollment = enrollment.extend({
  server: z.string(),
  /** Tells the key that enrolled this agent from a new one, without keeping it. */
  key_sha256: z.string(),
});
export type SavedEnrollment = z.infer<typeof savedEnrollment>;

const identity = z.object({
  format: z.literal(FORMAT),
  install_id: z.uuid(),
  enrollment: savedEnrollment.optional(),
});
type Identity = z.infer<typeof identity>;

export function defaultStateDir(): string {
  return process.getuid?.() === 0 ? '/var/lib/redoubt-agent' : join(homeFolder(), 'agent');
}

/** The agent's private folder, held by one agent at a time. */
export class StateFolder {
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
      return new StateFolder(path, announcement, loadIdentity(path));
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

  saveEnrollment(enrollment: SavedEnrollment): void {
    if (enrollment.agent_id !== this.enrollment?.agent_id) {
      fs.rmSync(join(this.path, POLICY_FILE), { force: true });
    }
    this.identity = { ...this.identity, enrollment };
    writeJson(join(this.path, IDENTITY_FILE), this.identity);
  }

  /** A clone becomes an agent of its own, and keeps its policy and the reports that wait. */
  adoptIdentity(old: SavedEnrollment, { install_id, ...granted }: NewIdentity): SavedEnrollment {
    const enrollment = { ...old, ...granted };
    this.identity = { ...this.identity, install_id, enrollment };
    try {
      writeJson(join(this.path, IDENTITY_FILE), this.identity);
      fs.renameSync(this.spoolFolder(old.agent_id), this.spoolFolder(granted.agent_id));
    } catch (error) {
      warn(`Cannot save the new identity: ${systemCause(error)}. It holds until the agent stops.`);
    }
    return enrollment;
  }

  loadPolicy(): Policy | undefined {
    return readJson(join(this.path, POLICY_FILE), policy);
  }

  savePolicy(latest: Policy): void {
    writeJson(join(this.path, POLICY_FILE), latest);
  }

  /** One for each enrolment, so that a report can reach only the customer it was made for. */
  spoolFolder(agentId: string): string {
    return join(this.path, 'spool', agentId);
  }

  close(): void {
    this.announcement.withdraw();
  }
}

function prepare(given: string): string {
  makePrivateFolder(given);
  const path = fs.realpathSync(given);
  const entries = fs.readdirSync(path);
  if (!entries.includes(IDENTITY_FILE) && !entries.every((name) => HARMLESS_ENTRIES.test(name))) {
    throw new Failure(
      `${given} holds other files, so it cannot be the state folder. Give --state-dir a new or empty folder.`,
    );
  }
  fs.chmodSync(path, 0o700);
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

function loadIdentity(path: string): Identity {
  const file = join(path, IDENTITY_FILE);
  if (!fs.existsSync(file)) writeJson(file, { format: FORMAT, install_id: randomUUID() });

  const saved = readJson(file, identity);
  if (saved) return saved;
  const format = readJson(file, z.object({ format: z.int() }))?.format ?? FORMAT;
  throw new Failure(
    format > FORMAT
      ? `The state folder ${path} was written by a newer agent (format ${format}). Upgrade this agent, or give it another --state-dir.`
      : `${file} is damaged. Restore it, or remove the state folder and enrol again with --key.`,
  );
}
