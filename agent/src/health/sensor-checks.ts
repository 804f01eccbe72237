/** The self-test's checks of what the system reports, on any system. */
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { Failure } from '../failure';
import type { RawChange, RawChangeListener, SystemEvents } from '../platform/file-sensor';
import type { Platform } from '../platform/platform';
import { toRaw, toText } from '../platform/raw-path';
import { ensure, waitFor, type SelfCheck } from '../platform/self-check';
import { ProcessTable } from '../processes/process-table';
import { withWriter } from './scratch-child';

const NEEDS_PRIVILEGE = 'this user is not told. Run the agent and this test as root';
/** Windows first has to test ETW. */
const TRUST_MS = 40_000;

interface Watch {
  system: SystemEvents;
  table: ProcessTable;
  changesTo: (file: string) => RawChange[];
}

export function sensorChecks(platform: Platform): SelfCheck[] {
  return [
    { name: 'Watching a folder', run: (folder) => watching(platform, folder, seesChanges) },
    { name: 'Naming the writer', run: (folder) => watching(platform, folder, namesWriter) },
    { name: 'Seeing a process start', run: (folder) => watching(platform, folder, seesStart) },
  ];
}

async function watching(
  platform: Platform,
  top: string,
  check: (watch: Watch, folder: string, platform: Platform) => Promise<string>,
): Promise<string> {
  const table = new ProcessTable(platform.processes);
  const system = platform.fileSensor.open(table);
  const changes: [name: string, change: RawChange][] = [];
  const stops: (() => void)[] = [];
  try {
    // On Windows, the watch on the top of a tree has to report the folders that are in it already.
    const folder = join(top, 'inner');
    fs.mkdirSync(folder);
    const note: RawChangeListener = (name, change) => changes.push([toText(name), change]);
    for (const each of [top, folder])
      stops.push(system.folders.watch(toRaw(each), fs.statSync(each).dev, note, () => undefined));
    const changesTo = (file: string): RawChange[] =>
      changes.flatMap(([name, change]) => (name === basename(file) ? change : []));
    return await check({ system, table, changesTo }, folder, platform);
  } finally {
    for (const stop of stops) stop();
    system.close();
  }
}

async function seesChanges({ changesTo }: Watch, folder: string): Promise<string> {
  const [first, second] = [join(folder, 'Prüfung.txt'), join(folder, 'renamed.txt')];
  fs.writeFileSync(first, 'text');
  await waitFor(() => changesTo(first).length > 0, 'a new file was not reported');
  fs.renameSync(first, second);
  await waitFor(() => changesTo(second).length > 0, 'a rename was not reported');
  const before = changesTo(second).length;
  fs.rmSync(second);
  await waitFor(() => changesTo(second).length > before, 'a deletion was not reported');
  return 'a new file, its rename and its deletion were reported';
}

async function namesWriter(
  { system, changesTo }: Watch,
  folder: string,
  platform: Platform,
): Promise<string> {
  await waitFor(() => !system.onlyAlerts || system.problem, 'its test did not end', TRUST_MS);
  if (!system.folders.namesWriters) throw new Failure(system.problem?.cause ?? NEEDS_PRIVILEGE);
  return withWriter(platform, folder, async ({ pid }, file) => {
    const named = (): boolean =>
      changesTo(file).some(({ actors }) => actors.some((actor) => actor.pid === pid));
    await waitFor(named, `${system.folders.name} did not name the process that wrote a file`);
    return `${system.folders.name} named process ${pid}, which wrote a file`;
  });
}

async function seesStart(
  { system, table }: Watch,
  folder: string,
  platform: Platform,
): Promise<string> {
  ensure(system.processEvents, system.problem?.cause ?? NEEDS_PRIVILEGE);
  const started = new Map<number, string[]>();
  table.onLaunch = (pid, { args }) => started.set(pid, args);
  return withWriter(platform, folder, async ({ pid }, file) => {
    await waitFor(() => started.get(pid)?.includes(file), 'a test process was not reported');
    return `process ${pid} was reported with its command line`;
  });
}
