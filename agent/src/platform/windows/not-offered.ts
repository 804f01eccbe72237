/** What the agent does on Linux alone. Each part refuses with the reason. */
import { Failure } from '../../failure';
import type { FileServers } from '../file-servers';
import type { Firewall } from '../firewall';
import type { Guard } from '../guard';
import type { RestoreTarget } from '../restore-target';

const NO_COPIES = {
  cause: 'The agent for Windows keeps no copies of files.',
  cure: "Restore the files in an alert's damage list from your own backup.",
};

function refuseCopies(): never {
  throw new Failure(`${NO_COPIES.cause} ${NO_COPIES.cure}`);
}

function refuseIsolation(): Promise<never> {
  return Promise.reject(new Failure('The agent for Windows does not offer isolation.'));
}

export const guard: Guard = {
  problem: NO_COPIES,
  problemWith: () => NO_COPIES,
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
