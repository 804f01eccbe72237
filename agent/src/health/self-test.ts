import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, Failure, systemCause } from '../failure';
import type { SelfCheck } from '../platform/self-check';
import { counted } from '../terminal';

/** Runs each check in a scratch folder, whatever became of the others. Says whether all passed. */
export async function runSelfTest(
  checks: SelfCheck[],
  log: (line: string) => void,
  stop: AbortSignal,
): Promise<boolean> {
  let failures = 0;
  for (const check of checks) {
    if (stop.aborted) throw new Failure('The self-test was interrupted.');
    try {
      log(`passed  ${check.name}: ${await inScratchFolder(check)}.`);
    } catch (error) {
      failures += 1;
      log(`FAILED  ${check.name}: ${systemCause(error).replace(/\.$/, '')}.`);
    }
  }
  const all = counted(checks.length, 'check');
  log(failures === 0 ? `All ${all} passed.` : `${failures} of ${all} failed.`);
  return failures === 0;
}

async function inScratchFolder(check: SelfCheck): Promise<string> {
  const folder = makeScratchFolder();
  try {
    return await check.run(folder);
  } finally {
    attempt(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  }
}

function makeScratchFolder(): string {
  try {
    return fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'redoubt-self-test-')));
  } catch (error) {
    throw new Failure(`no scratch folder can be made in ${tmpdir()}: ${systemCause(error)}`);
  }
}
