import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RestoredFile } from '@redoubt/shared-contracts/copies';
import { whyNotKept } from '@redoubt/shared-contracts/copy-codes';
import type { Command } from 'commander';
import { AttackFolder, type AttackSummary } from '../copies/attack-folder';
import { BusyMarker } from '../copies/busy-marker';
import { Failure } from '../failure';
import { realPath, typedPath } from '../paths';
import type { Platform } from '../platform/platform';
import { ReportOutbox } from '../restore/report-outbox';
import { restore } from '../restore/restore';
import { PrivateFolder } from '../state/private-folder';
import { runningAgentsIn } from '../state/running';
import { defaultStateDir } from '../state/state-folder';
import { counted, say, warn } from '../terminal';

/** The running agent knows a restore's changes by its process, which it must see alive once. */
const LINGER_MS = 300;
const BUSY_CHECK_MS = 50;
const MAX_BUSY_MS = 60_000;

interface RestoreOptions {
  stateDir: string;
  list?: boolean;
  all?: boolean;
  folder?: string;
  file?: string[];
}

export function addRestoreCommand(program: Command, platform: Platform): void {
  program
    .command('restore')
    .description("put back an attack's files from this host's copies, without the server")
    .argument('[attack...]', 'as --list names them; needed only if there are several')
    .option('--list', 'show the attacks that have copies, and restore nothing')
    .option('--all', 'restore the files of every attack')
    .option('--folder <dir>', 'only the files in this folder, and none below it')
    .option(
      '--file <path>',
      'only this file, by the name that it had before; repeat for more',
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .option('--state-dir <dir>', "the agent's state folder", defaultStateDir(platform.secrets))
    .action((named: string[], options: RestoreOptions) => run(platform, named, options));
}

async function run(platform: Platform, named: string[], options: RestoreOptions): Promise<void> {
  const { problem } = platform.guard;
  if (problem && platform.processes.isWindows)
    throw new Failure(`${problem.cause} ${problem.cure}`);
  const stateDir = new PrivateFolder(platform.secrets, typedPath(options.stateDir));
  await waitForAgent(platform, stateDir);
  const attacks = AttackFolder.allIn(stateDir)
    .flatMap((folder) => folder.readSummary() ?? [])
    .filter(({ drill }) => !drill)
    .sort((one, other) => one.started_at - other.started_at);
  if (attacks.length === 0) {
    throw new Failure(
      `No attack has copies in ${stateDir.path}, or this user may not look there. Run this as root, with the agent's --state-dir.`,
    );
  }
  if (options.list) return attacks.map(lineOfAttack).forEach(say);

  const outbox = new ReportOutbox(stateDir);
  const resolved = (path: string): string => realPath(typedPath(path));
  const progress = await restore(platform, {
    attack_ids: choose(attacks, named, options),
    folder: options.folder && resolved(options.folder),
    paths: options.file?.map(resolved),
    restore_id: randomUUID(),
    origin: 'host',
    stateDir,
    stop: platform.service.stopSignal(),
    onReport(report) {
      outbox.add(report);
      report.files.forEach(print);
    },
  });
  say(progress.summary);
  const isWhole = progress.count('failed') + progress.count('no_copy') === 0;
  if (!progress.isComplete || !isWhole) process.exitCode = 1;
  await sleep(LINGER_MS);
}

async function waitForAgent(platform: Platform, stateDir: PrivateFolder): Promise<void> {
  const marker = new BusyMarker(stateDir);
  const isBusy = (): boolean => marker.isSet && runningAgentsIn(platform, stateDir.path).length > 0;
  const deadline = performance.now() + MAX_BUSY_MS;
  while (isBusy()) {
    if (performance.now() > deadline)
      throw new Failure("The agent is still saving copies of an attack's files. Try again soon.");
    await sleep(BUSY_CHECK_MS);
  }
}

function choose(attacks: AttackSummary[], named: string[], { all }: RestoreOptions): string[] {
  const ids = attacks.map(({ attack_id }) => attack_id);
  const unknown = named.find((id) => !ids.includes(id));
  if (unknown) throw new Failure(`No attack named ${unknown} has copies. See --list.`);
  if (named.length > 0) return named;
  if (all || ids.length === 1) return ids;
  attacks.map(lineOfAttack).forEach(say);
  throw new Failure(`${ids.length} attacks have copies. Name those to restore, or give --all.`);
}

function lineOfAttack(attack: AttackSummary): string {
  const { attack_id, started_at, process, files, kept_files, kept_until } = attack;
  const time = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+/, '');
  const by = process ? `${process.name} (process ${process.pid})` : 'an unknown process';
  return `${attack_id}  ${time(started_at)}  ${by}: ${kept_files} of ${counted(files, 'file')} can be restored until ${time(kept_until)}`;
}

function print({ path, outcome, restored_as, detail = '' }: RestoredFile): void {
  if (outcome === 'restored') say(`Restored ${path}`);
  if (outcome === 'beside') say(`Restored ${path} as ${restored_as}`);
  if (outcome === 'no_copy') warn(`No copy of ${path}: ${whyNotKept(detail)}`);
  if (outcome === 'failed') warn(`Not restored: ${path}: ${detail}`);
}
