/**
 * Intake and triage only note which alerts have changed. Their incidents follow here, in transactions
 * of their own, so that no report waits for a lock on a whole organization.
 */
import { sql } from 'kysely';
import type { Database } from '../../../core/database/database';
import { among } from '../../../core/database/queries';
import type { Services } from '../../../core/services';
import { SECOND } from '../../../core/time';
import { takeStep } from './step';

/** Further findings of a known alert are gathered for this long. */
const ROUTINE_DELAY = 2 * SECOND;
const BACKGROUND_MS = 8 * SECOND;
/** After this long a reader gets the incidents as they stand, and a live event when they change. */
const READER_WAIT = 2 * SECOND;

/** By organization, the step that this process is taking. Others share it, and hold no connection meanwhile. */
const running = new WeakMap<Database, Map<string, Promise<boolean>>>();

function logFailure({ stopping, log }: Services, err: unknown): undefined {
  if (!stopping.aborted) log.warn({ err }, 'Joining alerts failed');
}

function advance(services: Services, organizationId: string): Promise<boolean> {
  const steps = running.get(services.database) ?? new Map<string, Promise<boolean>>();
  const step =
    steps.get(organizationId) ??
    takeStep(services, organizationId).finally(() => steps.delete(organizationId));
  running.set(services.database, steps.set(organizationId, step));
  return step;
}

/** Works through the tasks of these organizations, or of all, a step of each in turn. One that fails holds up no other. */
export async function catchUp(
  services: Services,
  organizationIds?: readonly string[],
  maxMs = READER_WAIT,
): Promise<void> {
  const timeout = AbortSignal.timeout(maxMs);
  const failed = new Set<string>();
  while (!timeout.aborted && !services.stopping.aborted) {
    const waiting = await services.database.unscoped
      .selectFrom('incident_tasks')
      .select('organization_id')
      .where(organizationIds ? among('organization_id', organizationIds) : sql<boolean>`true`)
      .groupBy('organization_id')
      .orderBy(sql`min(serial)`)
      .execute();
    const ids = waiting.map((row) => row.organization_id).filter((id) => !failed.has(id));
    if (!ids.length) return;
    for (const id of ids) {
      if (timeout.aborted) return;
      await advance(services, id).catch((err: unknown) => {
        if (organizationIds?.length === 1) throw err;
        failed.add(id);
        logFailure(services, err);
      });
    }
  }
}

/** Any process may run this at any time. It stops before housekeeping calls it again. */
export function workOnIncidentTasks(services: Services): Promise<void> {
  return catchUp(services, undefined, BACKGROUND_MS);
}

/** Gives what has an organization's tasks done soon. If this process ends first, housekeeping does them. */
export function incidentScheduler(
  services: () => Services,
): (organizationId: string, isUrgent: boolean) => void {
  const due = { urgent: new Set<string>(), routine: new Set<string>() };
  const delayed = new Set<string>();
  let isWorking = false;

  async function work(): Promise<void> {
    isWorking = true;
    while (!services().stopping.aborted) {
      const queue = due.urgent.size ? due.urgent : due.routine;
      const [id] = queue;
      if (!id) break;
      queue.delete(id);
      // A step that is under way may have begun before the task was committed.
      await running
        .get(services().database)
        ?.get(id)
        ?.catch(() => undefined);
      const hasMore = await advance(services(), id).catch((err: unknown) =>
        logFailure(services(), err),
      );
      if (hasMore) queue.add(id);
    }
    isWorking = false;
  }

  function start(queue: Set<string>, id: string): void {
    queue.add(id);
    if (!isWorking) void work();
  }

  return (id, isUrgent) =>
    services().database.afterCommit(() => {
      if (isUrgent) return start(due.urgent, id);
      if (delayed.has(id)) return;
      delayed.add(id);
      setTimeout(() => {
        delayed.delete(id);
        start(due.routine, id);
      }, ROUTINE_DELAY).unref();
    });
}
