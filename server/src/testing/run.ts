/** What the set-up of a whole Jest run shares. Test files learn of it through the environment. */
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const quiet = { info() {}, warn() {}, error() {} };

export function rethrow(error: Error): never {
  throw error;
}

export function cleanups(): (() => unknown)[] {
  return ((globalThis as { serverCleanups?: (() => unknown)[] }).serverCleanups ??= []);
}

/** Every test file copies a database, which then syncs each commit. In memory, neither waits for a disk. */
function quickFolder(): string {
  const memory = '/dev/shm';
  const room = existsSync(memory) && statfsSync(memory);
  return room && room.bavail * room.bsize > 8 * 2 ** 30 ? memory : tmpdir();
}

/** Builds the command and makes the run's scratch folder, once for both engines. */
export function prepareRun(): string {
  if (!cleanups().length) {
    execFileSync(process.execPath, [require.resolve('tsx/cli'), join(__dirname, '../../build.ts')]);
    const folder = mkdtempSync(join(quickFolder(), 'redoubt-test-'));
    // PostgreSQL may run as another user, who must get through to its own folder.
    chmodSync(folder, 0o711);
    process.env.TEST_SCRATCH = folder;
    cleanups().push(() => rmSync(folder, { recursive: true, force: true }));
  }
  return process.env.TEST_SCRATCH!;
}

export function scratchFolder(): string {
  return mkdtempSync(join(process.env.TEST_SCRATCH!, 'scratch-'));
}
