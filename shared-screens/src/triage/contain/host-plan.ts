import type { IncidentHost } from '@redoubt/shared-contracts/incidents';

const NO_PROCESS = 'An alert names no process exactly, so only isolation can contain it.';

/** All of its alerts were dismissed as benign or as false positives. */
export function isCleared({ contained_at, contained_by }: IncidentHost): boolean {
  return !!contained_at && contained_by.every((by) => by === 'harmless');
}

export function canSuspend({ running_processes, cannot_suspend }: IncidentHost): boolean {
  return running_processes > 0 && !cannot_suspend;
}

/** Why commands cannot contain the host, with or without isolating it. Undefined if they can, or if it is contained. */
export function obstacleOf(host: IncidentHost, mayIsolate: boolean): string | undefined {
  if (host.contained_at) return undefined;
  if (host.cannot_suspend) return host.cannot_suspend;
  if (!host.has_unnamed_process) return undefined;
  if (host.cannot_isolate) return `${NO_PROCESS} ${host.cannot_isolate}`;
  return mayIsolate ? undefined : NO_PROCESS;
}
