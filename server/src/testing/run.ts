/** What the set-up of a whole Jest run shares. Test files learn of it through the environment. */
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const quiet = { info() {}, warn() {}, error() {} };

export function rethrow(error: Error): never {
  throw error;
}

export function cleanups(): (() => unknown)[] {
  return ((globalThis as { serverCleanups?: (() => unknown)[] }).serverCleanups ??= []);
}

/** Builds the command and makes the run's scratch folder, once for both engines. */
export function prepareRun(): string {
  if (!cleanups().length) {
    execFileSync(process.execPath, [require.resolve('tsx/cli'), join(__dirname, '../../build.ts')]);
    const folder = mkdtempSync(join(tmpdir(), 'redoubt-test-'));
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
