/** Runs under Wine: a folder sensor on Windows' own parts, for scripts that `useWine` evaluates. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { ChangeReader } from '../platform/windows/files/change-reader';
import { fileSystem } from '../platform/windows/files/file-system';
import { WindowsFolderWatcher } from '../platform/windows/files/folder-watcher';
import { openToRead, withOplock } from '../platform/windows/files/read-file';
import { processes } from '../platform/windows/process-inspector';
import { FolderSensor } from '../sensor/folder-sensor';

export const TEXT = 'Some words.\n'.repeat(20);

/** Reads as on Windows, where a lock keeps the agent out. */
export const sharingFileSystem: typeof fileSystem = {
  ...fileSystem,
  openToRead: (path) => openToRead(Buffer.from(path).toString('latin1'), withOplock),
};

export async function until(isDone: () => unknown, state: () => unknown = () => String(isDone)) {
  for (const deadline = Date.now() + 40_000; !isDone(); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Timed out: ${JSON.stringify(state())}`);
  }
}

export async function watch(
  paths: string[],
  { exclusions = [] as string[], isRecursive = false, files = fileSystem } = {},
) {
  const events: FileEvent[] = [];
  const sensor = new FolderSensor(
    { processes, fileSystem: files },
    {
      watcher: new WindowsFolderWatcher(new ChangeReader(), isRecursive),
      excluded: [],
      onEvents: (more) => events.push(...more),
    },
  );
  await sensor.watch(paths, exclusions);
  /** Each is a kind without its prefix, and a path. */
  const seen = () => [...new Set(events.map(({ kind, path }) => `${kind.slice(5)} ${path}`))];
  const sees = (line: string) =>
    until(
      () => seen().includes(line),
      () => [line, seen(), sensor.coverage],
    );
  return { sensor, events, seen, sees };
}

export function answer(value: unknown) {
  console.log(JSON.stringify(value));
  process.exit();
}
