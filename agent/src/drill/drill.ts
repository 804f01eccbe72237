import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, systemCause } from '../failure';
import { HAS_WINDOWS_PATHS } from '../paths';
import type { ProcessIdentity } from '../platform/processes';
import { ReportOutbox } from '../restore/report-outbox';
import { restore, type RestorePlatform } from '../restore/restore';
import type { PrivateFolder } from '../state/private-folder';
import {
  DRILL_FOLDER_PREFIX,
  drillFiles,
  progress,
  type Progress,
  type Stage,
} from './registration';

export const DRILL_KINDS = ['ransomware', 'wiper'] as const;
export type DrillKind = (typeof DRILL_KINDS)[number];

const DAMAGE: Record<DrillKind, { name: string; bytes(length: number): Buffer }> = {
  ransomware: { name: 'random bytes', bytes: randomBytes },
  wiper: { name: 'zeros', bytes: (length) => Buffer.alloc(length) },
};

const DOCUMENTS = [
  'budget.csv',
  'contract.txt',
  'customers.csv',
  'handbook.md',
  'invoice.txt',
  'minutes.md',
  'payroll.csv',
  'roadmap.txt',
];
const TEXT = 'This harmless file was made by a detection drill, which will remove it.\n'.repeat(50);

const TIMEOUT_MS: Record<Stage, number> = {
  seen: 20_000,
  detected: 20_000,
  delivered: 10_000,
  kept: 10_000,
};
/** The guard keeps no file that its writer made less than a second ago. */
const AGEING_MS = 1200;

export interface Drill {
  kind: DrillKind;
  /** The agent that must detect it, and its state folder. */
  agent: ProcessIdentity;
  stateDir: PrivateFolder;
  /** A watched folder, in which the drill makes one of its own. */
  folder: string;
  stop: AbortSignal;
  log: (line: string) => void;
}

/** Imitates an attack on files of its own. Resolves to what the running agent made of it. */
export async function runDrill(platform: RestorePlatform, drill: Drill): Promise<string> {
  const { processes } = platform;
  const { kind, agent, stateDir, folder: watched, stop, log } = drill;
  const folder = makeDrillFolder(watched);
  const files = drillFiles(stateDir, folder);
  const latest = (): Progress | undefined => files.folder.readJson(files.progress, progress);
  const reached = async (stage: Stage): Promise<boolean> => {
    const deadline = performance.now() + TIMEOUT_MS[stage];
    while ((latest()?.[stage] ?? 0) < DOCUMENTS.length) {
      if (stop.aborted) throw new Failure('The drill was interrupted.');
      if (performance.now() > deadline || !processes.isRunning(agent)) return false;
      await sleep(50);
    }
    return true;
  };
  const descriptors: number[] = [];

  try {
    files.folder.make();
    files.folder.writeJson(files.registration, { folder, ...processes.ownIdentity() });

    log(`Writing ${DOCUMENTS.length} harmless documents in ${folder}`);
    // They stay open, so the overwriting can reach these very files and nothing put in their place.
    for (const name of DOCUMENTS) descriptors.push(fs.openSync(join(folder, name), 'wx'));
    for (const descriptor of descriptors) fs.writeSync(descriptor, TEXT);
    // Windows may not report a write to a file that stays open until it reaches the disk.
    if (HAS_WINDOWS_PATHS) for (const descriptor of descriptors) fs.fsyncSync(descriptor);
    if (!(await reached('seen'))) throw notDetected('did not notice the documents');

    const keepsCopies = latest()?.keeps_copies;
    if (keepsCopies) await openAgain(platform, folder);

    log(`Overwriting them with ${DAMAGE[kind].name}`);
    for (let descriptor; (descriptor = descriptors.shift()) !== undefined;) {
      fs.writeSync(descriptor, DAMAGE[kind].bytes(TEXT.length), 0, TEXT.length, 0);
      // The agent takes a file that is still open to be half saved.
      fs.closeSync(descriptor);
    }
    if (!(await reached('detected'))) throw notDetected('did not report all of the files');

    const isDelivered = await reached('delivered');

    if (keepsCopies) {
      const attackId = (await reached('kept')) && latest()?.attack_id;
      if (!attackId) throw notRestored('the agent did not keep a copy of every document');
      log('Restoring them from their copies');
      await restoreDocuments(platform, drill, folder, attackId);
    }
    const outcome = keepsCopies ? 'Detected, restored and verified' : 'Detected';
    return isDelivered
      ? `${outcome}. The server has the alert, marked as a drill: see Alerts in the console.`
      : `${outcome}, but the server has not taken the alert. It waits in the agent's spool while the server is away; the agent's output says why.`;
  } finally {
    for (const descriptor of descriptors) fs.closeSync(descriptor);
    fs.rmSync(folder, { recursive: true, force: true });
    for (const name of [files.registration, files.progress]) files.folder.remove(name);
    log(`Removed ${folder}`);
  }
}

/** The guard keeps a file when it is opened for writing. Nothing is written through these handles. */
async function openAgain({ restoreTarget }: RestorePlatform, folder: string): Promise<void> {
  await sleep(AGEING_MS);
  const flags = fs.constants.O_WRONLY | restoreTarget.safeFlags;
  for (const name of DOCUMENTS) await (await fs.promises.open(join(folder, name), flags)).close();
}

async function restoreDocuments(
  platform: RestorePlatform,
  { stateDir, stop }: Drill,
  folder: string,
  attackId: string,
): Promise<void> {
  const outbox = new ReportOutbox(stateDir);
  const { summary } = await restore(platform, {
    attack_ids: [attackId],
    restore_id: randomUUID(),
    origin: 'drill',
    stateDir,
    stop,
    onReport: (report) => outbox.add(report),
  });
  const isWhole = (name: string): boolean => fs.readFileSync(join(folder, name), 'utf8') === TEXT;
  if (!DOCUMENTS.every(isWhole)) throw notRestored(summary.replace(/\.$/, ''));
}

function notRestored(cause: string): Failure {
  return new Failure(`Detected, but not restored: ${cause}. See Copies in "redoubt-agent status".`);
}

function makeDrillFolder(watched: string): string {
  try {
    return fs.mkdtempSync(join(watched, DRILL_FOLDER_PREFIX));
  } catch (error) {
    throw new Failure(
      `Cannot make a folder in ${watched}: ${systemCause(error)}. Choose another watched folder with --watch.`,
    );
  }
}

function notDetected(what: string): Failure {
  return new Failure(
    `Not detected: the agent ${what}. Check that it is still running, and look for lost coverage in its output or under Agents.`,
  );
}
