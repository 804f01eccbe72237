import type { IncidentHost } from '@redoubt/shared-contracts/incidents';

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
  if (!host.needs_isolation || host.isolated_until) return undefined;
  if (host.cannot_isolate) return `${host.needs_isolation} ${host.cannot_isolate}`;
  return mayIsolate ? undefined : host.needs_isolation;
}
