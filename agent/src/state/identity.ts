/** Who the agent is, and a backup of that for when the file is lost. */
import { createHash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { enrollment } from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { attempt, Failure } from '../failure';
import type { HostInfo } from '../platform/host-info';
import { hasFile, loadFile, saveFile } from './fallback';
import type { PrivateFolder } from './private-folder';

const FORMAT = 1;
export const IDENTITY_FILE = 'agent.json';
export const INSTALLATION_FILE = 'installation.json';

const savedEnrollment = enrollment.extend({
  server: z.string(),
  /** Tells the key that enrolled this agent from a new one, without keeping it. */
  key_sha256: z.string(),
  /** As `--customer` and `--tag` gave them. */
  customer: z.string().optional(),
  tags: z.array(z.string()).optional(),
});
export type SavedEnrollment = z.infer<typeof savedEnrollment>;

const identity = z.object({
  format: z.literal(FORMAT),
  install_id: z.uuid(),
  enrollment: savedEnrollment.optional(),
});

/** The identity without its credential. With a key, it gets the agent its old row back. */
const installation = identity.extend({
  enrollment: savedEnrollment.omit({ credential: true }),
  machine: z.string(),
});
export type FormerEnrollment = z.infer<typeof installation>['enrollment'];

export interface Identity {
  install_id: string;
  enrollment?: SavedEnrollment;
  /** What has become of the file, if it is gone or unreadable. */
  loss?: string;
  /** The enrolment that went with it. */
  former?: FormerEnrollment;
}

/** People remove `agent.json` from an image, whose copies must not all claim one row. */
function thisMachine(host: HostInfo): string {
  const id = host.machineId();
  return createHash('sha256').update(`redoubt-agent ${hostname()} ${id}`).digest('hex');
}

export function loadIdentity(host: HostInfo, folder: PrivateFolder, wasUsed: boolean): Identity {
  const saved = loadFile(folder, IDENTITY_FILE, identity);
  if (saved && !saved.enrollment) return saved;
  const credential = saved?.enrollment && folder.store.unseal(saved.enrollment.credential);
  if (saved?.enrollment && credential !== undefined)
    return { ...saved, enrollment: { ...saved.enrollment, credential } };
  const format = loadFile(folder, IDENTITY_FILE, z.object({ format: z.int() }))?.format ?? FORMAT;
  if (format > FORMAT) {
    throw new Failure(
      `The state folder ${folder.path} was written by a newer agent (format ${format}). Upgrade this agent, or give it another --state-dir.`,
    );
  }
  if (!wasUsed) return { install_id: randomUUID() };
  const state = hasFile(folder, IDENTITY_FILE) ? 'damaged' : 'missing';
  const loss = `${folder.pathOf(IDENTITY_FILE)} is ${state}`;
  const kept = loadFile(folder, INSTALLATION_FILE, installation);
  return kept?.machine === thisMachine(host)
    ? { install_id: kept.install_id, former: kept.enrollment, loss }
    : { install_id: randomUUID(), loss };
}

export function saveIdentity(folder: PrivateFolder, { install_id, enrollment }: Identity): void {
  const sealed = enrollment && {
    ...enrollment,
    credential: folder.store.seal(enrollment.credential),
  };
  saveFile(folder, IDENTITY_FILE, { format: FORMAT, install_id, enrollment: sealed });
}

export function saveInstallation(
  host: HostInfo,
  folder: PrivateFolder,
  { install_id, enrollment }: Identity,
): void {
  if (!enrollment) return;
  const { credential, ...rest } = enrollment;
  const backup = { format: FORMAT, install_id, enrollment: rest, machine: thisMachine(host) };
  attempt(() => saveFile(folder, INSTALLATION_FILE, backup));
}
