import {
  isRunning,
  processIds,
  statusOf,
  type ProcessIdentity,
  type ProcessStatus,
} from '../attribution/proc';
import { attempt } from '../failure';
import { untouchable } from './untouchable';

/** A process can start another just before it stops, so the search is repeated. */
const MOST_ROUNDS = 20;

/** Signals the process if it is still the one meant, and says whether it did. */
export function signalIfRunning(target: ProcessIdentity, signal: NodeJS.Signals): boolean {
  return isRunning(target) && (attempt(() => process.kill(target.pid, signal)) ?? false);
}

/**
 * Stops all that descends from a stopped process. What must not be stopped is passed over, with
 * its own descendants.
 */
export function stopDescendants(
  root: ProcessIdentity,
  isSpared: (status: ProcessStatus) => boolean,
): ProcessIdentity[] {
  const family = new Set([root.pid]);
  const stopped: ProcessIdentity[] = [];
  for (let round = 0, known = 0; round < MOST_ROUNDS && family.size > known; round++) {
    known = family.size;
    for (const status of processIds().flatMap((pid) => statusOf(pid) ?? [])) {
      const { pid, start_time, parent } = status;
      if (family.has(pid) || !family.has(parent) || untouchable(status) || isSpared(status)) {
        continue;
      }
      family.add(pid);
      if (signalIfRunning(status, 'SIGSTOP')) stopped.push({ pid, start_time });
    }
  }
  return stopped;
}
