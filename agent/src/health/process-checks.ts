/** The self-test's checks of inspecting and stopping a process, on any system. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '../platform/platform';
import type { ProcessStatus } from '../platform/processes';
import { ensure, waitFor, type SelfCheck } from '../platform/self-check';
import { describeSuspect, withHash } from '../processes/describe';
import { withWriter } from './scratch-child';

/** In this time a child that runs writes a dozen times. */
const STILL_MS = 300;

type ChildCheck = (
  platform: Platform,
  child: ProcessStatus,
  file: string,
) => string | Promise<string>;

export function processChecks(platform: Platform): SelfCheck[] {
  const checks: [string, ChildCheck][] = [
    ['Describing a process', describes],
    ['Finding who holds a file', findsHolder],
    ['Suspend, resume and kill', controls],
  ];
  return checks.map(([name, check]) => ({
    name,
    run: (folder) => withWriter(platform, folder, (child, file) => check(platform, child, file)),
  }));
}

const describes: ChildCheck = ({ processes }, { pid }, file) => {
  const described = describeSuspect(processes, pid);
  ensure(described && processes.argumentsOf(pid).includes(file), 'its command line is not known');
  const { path, user, parents, sha256 } = withHash(processes, described);
  ensure(path, 'its program is not known');
  ensure(sha256, `the hash of ${path} is not known`);
  ensure(user, 'its user is not known');
  ensure(parents[0]?.pid === process.pid, 'its parent is not known');
  ensure(processes.workingFolderOf(pid), 'its working folder is not known');
  return `${path}, run by ${user}, with its command line, parent and hash`;
};

const findsHolder: ChildCheck = async ({ processes }, { pid }, file) => {
  const holds = (): boolean => processes.holdsOpenForWriting(pid, file);
  await waitFor(holds, 'a file that a test process has open was not found');
  ensure(
    !processes.holdsOpenForWriting(process.pid, file),
    'a process was named that does not have the file open',
  );
  return `process ${pid} has it open for writing`;
};

const controls: ChildCheck = async ({ processes, processControl }, child, file) => {
  const size = (): number => fs.statSync(file).size;
  processControl.suspend(child);
  processControl.suspend(child);
  await waitFor(() => processes.statusOf(child.pid)?.stopped, 'it does not show as suspended');
  // A write that had begun may still complete.
  await sleep(STILL_MS);
  const suspendedAt = size();
  await sleep(STILL_MS);
  ensure(size() === suspendedAt, 'it went on writing while suspended');
  processControl.resume(child);
  await waitFor(() => size() > suspendedAt, 'it did not go on when it was resumed');
  processControl.suspend(child);
  processControl.kill(child);
  await waitFor(() => !processes.isRunning(child), 'it did not end when it was killed');
  return `process ${child.pid} stopped writing, went on, and ended`;
};
