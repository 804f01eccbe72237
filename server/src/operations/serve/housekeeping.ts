import type { Services } from '../../core/services';
import { HOUR, MINUTE, SECOND } from '../../core/time';
import { expireCommands } from '../../fleet/commands/endings';
import { advanceRollouts } from '../../fleet/rollouts/worker';
import { removeAbandonedParts } from '../../fleet/runtimes/parts';
import { trimShippedEvents } from '../../intake/shipped-logs/trim';
import { mailMonthlyReports } from '../../reports/monthly-report/mailing';
import { eraseDeleted } from '../../tenancy/organizations/deletion';
import { workOnDamageTasks } from '../../triage/damage/tasks';
import { startDueDrills } from '../../triage/drills/schedule';
import { numberEvents } from '../../triage/feed/numbering';
import { noteEndedIsolations } from '../../triage/incidents/containment';
import { workOnIncidentTasks } from '../../triage/incidents/joining/worker';
import { tellDueFollowers } from '../../triage/incidents/paging/follow';
import { releaseWaiting } from '../../triage/notifications/queue';
import { notifyOfSilence, notifyOfSilentSources } from '../../triage/notifications/silence';
import { applyRetention } from '../retention/retention';

const EXPIRING = ['sessions', 'one_time_tokens', 'attempts', 'signups'] as const;

/** Only frees space: every reader checks expiry itself. */
export async function removeExpired({ database, now }: Services): Promise<void> {
  for (const table of EXPIRING) {
    await database.unscoped.deleteFrom(table).where('expires_at', '<=', now()).execute();
  }
}

/** Any process may run any of these at any time. */
const TASKS: [interval: number, task: (services: Services) => Promise<void>][] = [
  [HOUR, applyRetention],
  [HOUR, removeAbandonedParts],
  [15 * MINUTE, removeExpired],
  [15 * MINUTE, eraseDeleted],
  [15 * MINUTE, trimShippedEvents],
  [MINUTE, expireCommands],
  // First after a minute, so that after an outage agents can come back before they count as silent.
  [MINUTE, notifyOfSilence],
  [MINUTE, notifyOfSilentSources],
  [MINUTE, startDueDrills],
  [MINUTE, mailMonthlyReports],
  [5 * SECOND, advanceRollouts],
  [5 * SECOND, tellDueFollowers],
  [10 * SECOND, releaseWaiting],
  [10 * SECOND, workOnDamageTasks],
  [10 * SECOND, numberEvents],
  [10 * SECOND, noteEndedIsolations],
  [10 * SECOND, workOnIncidentTasks],
];

export function startHousekeeping(services: Services): () => void {
  const timers = TASKS.map(([interval, task]) =>
    setInterval(() => {
      task(services).catch((err: unknown) =>
        services.log.warn({ err, chore: task.name }, 'Housekeeping failed'),
      );
    }, interval),
  );
  return () => timers.forEach(clearInterval);
}
