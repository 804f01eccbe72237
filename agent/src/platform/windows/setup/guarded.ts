import fs from 'node:fs';
import { errorCode, Failure, systemCause } from '../../../failure';
import { isAdministrator } from '../access';
import { PROGRAM_FOLDER } from '../locations';

/** libuv's flags for a file that no other process may open, and that goes when its own process does. */
const UNSHARED_AND_TEMPORARY = 0x10000000 | 0x40;

/** Of `--check`. */
export const WOULD_CHANGE = 2;

/** Runs `work` as the only installer on the host. Resolves to its exit code. */
export async function guarded(work: () => Promise<number>): Promise<number> {
  if (!isAdministrator()) {
    throw new Failure(
      'Only an administrator can install or remove the agent. Run this as the system, or in a terminal that was started with "Run as administrator". Nothing was changed.',
    );
  }
  let lock: number | undefined;
  try {
    const { O_CREAT, O_RDWR } = fs.constants;
    lock = fs.openSync(`${PROGRAM_FOLDER}.lock`, O_CREAT | O_RDWR | UNSHARED_AND_TEMPORARY);
    return await work();
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException;
    if (lock === undefined && errorCode(error) === 'EBUSY')
      throw new Failure('Another installation is under way. Try again when it has ended.');
    throw path ? new Failure(`Cannot change ${path}: ${systemCause(error)}.`) : error;
  } finally {
    if (lock !== undefined) fs.closeSync(lock);
  }
}
