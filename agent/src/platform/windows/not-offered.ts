/** What the agent does on Linux alone. Each part refuses with the reason. */
import { WINDOWS_NO_COPIES, WINDOWS_NO_ISOLATION } from '@redoubt/shared-contracts/windows';
import { Failure } from '../../failure';
import type { FileServers } from '../file-servers';
import type { Firewall } from '../firewall';
import type { Guard } from '../guard';
import type { RestoreTarget } from '../restore-target';

function refuseCopies(): never {
  throw new Failure(`${WINDOWS_NO_COPIES.cause} ${WINDOWS_NO_COPIES.cure}`);
}

function refuseIsolation(): Promise<never> {
  return Promise.reject(new Failure(WINDOWS_NO_ISOLATION));
}

export const guard: Guard = {
  problem: WINDOWS_NO_COPIES,
  problemWith: () => WINDOWS_NO_COPIES,
  start: refuseCopies,
};

export const restoreTarget: RestoreTarget = {
  safeFlags: 0,
  openFolder: refuseCopies,
  applyFacts: refuseCopies,
  renameToNew: refuseCopies,
};

export const firewall: Firewall = {
  check: refuseIsolation,
  isolate: refuseIsolation,
  block: refuseIsolation,
  hasRules: () => Promise.resolve(false),
  hasBlocks: () => Promise.resolve(false),
  release: () => Promise.resolve(),
  unblockAll: () => Promise.resolve(),
};

/** Windows serves shares from its kernel, so no process stands for a client. */
export const fileServers: FileServers = {
  isServerProgram: () => false,
  noteChild: () => undefined,
  sessionOf: () => undefined,
};
