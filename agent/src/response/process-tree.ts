import { attempt } from '../failure';
import type { Platform } from '../platform/platform';
import type { ProcessAction, ProcessIdentity, ProcessStatus } from '../platform/processes';

/** A process can start another just before it stops, so the search is repeated. */
const MAX_PASSES = 20;

export type ResponsePlatform = Pick<Platform, 'processes' | 'processControl'>;

/** Acts on the process if it is still the one meant, and says whether it did. */
export function actIfRunning(
  { processes, processControl }: ResponsePlatform,
  target: ProcessIdentity,
  action: ProcessAction,
): boolean {
  if (!processes.isRunning(target)) return false;
  const act = (): boolean => {
    processControl[action](target);
    return true;
  };
  return attempt(act) ?? false;
}

/** Suspends all descendants of a suspended process, but for exempt or protected ones and theirs. */
export function suspendDescendants(
  platform: ResponsePlatform,
  root: ProcessIdentity,
  isExempt: (status: ProcessStatus) => boolean,
): ProcessIdentity[] {
  const { processes, processControl } = platform;
  const tree = new Set([root.pid]);
  const suspended: ProcessIdentity[] = [];
  for (let pass = 0, known = 0; pass < MAX_PASSES && tree.size > known; pass++) {
    known = tree.size;
    for (const status of processes.ids().flatMap((pid) => processes.statusOf(pid) ?? [])) {
      const { pid, start_time, parent } = status;
      if (tree.has(pid) || !tree.has(parent)) continue;
      if (processControl.protectedAs(status) || isExempt(status)) continue;
      tree.add(pid);
      if (actIfRunning(platform, status, 'suspend')) suspended.push({ pid, start_time });
    }
  }
  return suspended;
}
