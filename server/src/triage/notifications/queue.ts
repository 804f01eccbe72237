import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import type { Jobs, Queue, TenantRow } from '../../core/jobs/jobs';
import type { Services } from '../../core/services';
import { after, HOUR } from '../../core/time';

type Place = Pick<Row<'deliveries'>, 'organization_id' | 'id'>;

export const notificationQueue: Queue<TenantRow> = { name: 'notification' };

/** Longer than all retries take, so one that is still unsent has lost its job. */
const GIVEN_UP_AFTER = 4 * HOUR;

/** A channel gets an incident's messages in order, or a retried trigger could follow its own resolve. */
function isNextInLine(now: Date): RawBuilder<boolean> {
  return sql`not exists (
    select from deliveries earlier
    where (earlier.organization_id, earlier.incident_id, earlier.channel_id)
        = (deliveries.organization_id, deliveries.incident_id, deliveries.channel_id)
      and earlier.serial < deliveries.serial
      and (earlier.status = 'waiting'
        or earlier.status in ('queued', 'retrying') and earlier.due_at > ${after(now, -GIVEN_UP_AFTER)}))`;
}

/** Gives a waiting delivery its job, once, unless it must wait for an earlier one. */
export async function release(
  { jobs, live, now }: Services,
  tx: Queries,
  { organization_id, id }: Place,
): Promise<void> {
  const released = await tx
    .updateTable('deliveries')
    .set({ status: 'queued', due_at: now() })
    .where((eb) => eb.and({ organization_id, id, status: 'waiting' }))
    .where(isNextInLine(now()))
    .returning('owner_id')
    .executeTakeFirst();
  if (!released) return;
  await jobs.send(tx, notificationQueue, { organizationId: organization_id, id });
  live.hint('update', 'notification', released.owner_id, []);
}

/** For when a message about an incident has been sent, or has failed for good. */
export async function releaseNext(
  services: Services,
  tx: Queries,
  { organization_id, incident_id, channel_id }: Row<'deliveries'>,
): Promise<void> {
  if (!incident_id) return;
  const next = await tx
    .selectFrom('deliveries')
    .select(['organization_id', 'id'])
    .where((eb) => eb.and({ organization_id, incident_id, channel_id, status: 'waiting' }))
    .orderBy('serial')
    .limit(1)
    .executeTakeFirst();
  if (next) await release(services, tx, next);
}

/** Digests whose pause is over, and messages that were stored just as the one before them ended. */
export async function releaseDigests(services: Services): Promise<void> {
  const { database, now } = services;
  const due = await database.unscoped
    .selectFrom('deliveries')
    .select(['organization_id', 'id'])
    .where('status', '=', 'waiting')
    .where('due_at', '<=', now())
    .where(isNextInLine(now()))
    .execute();
  for (const place of due)
    await database.scoped([place.organization_id], (tx) => release(services, tx, place));
}

/** A backup holds no jobs, so a restored database has deliveries that no job would send. */
export async function requeueUnsent(tx: Queries, send: Jobs['send']): Promise<void> {
  const unsent = await tx
    .selectFrom('deliveries')
    .select(['organization_id as organizationId', 'id'])
    .where('status', 'in', ['queued', 'retrying'])
    .orderBy('serial')
    .execute();
  for (const delivery of unsent) await send(tx, notificationQueue, delivery);
}
