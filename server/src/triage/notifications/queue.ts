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

/** Of one customer's incidents at one channel. So a flood of them leaves the queue's workers to others too. */
const MAX_UNDER_WAY = { queued: 3, retrying: 10 };

/** A channel gets an incident's messages in order, or a retried trigger could follow its own resolve. */
function isNextOfItsIncident(now: Date): RawBuilder<boolean> {
  return sql`not exists (
    select from deliveries earlier
    where (earlier.organization_id, earlier.incident_id, earlier.channel_id)
        = (deliveries.organization_id, deliveries.incident_id, deliveries.channel_id)
      and earlier.serial < deliveries.serial
      and (earlier.status = 'waiting'
        or earlier.status in ('queued', 'retrying') and earlier.due_at > ${after(now, -GIVEN_UP_AFTER)}))`;
}

/** Gives a waiting delivery its job, once. */
export async function release(
  { jobs, live, now }: Services,
  tx: Queries,
  { organization_id, id }: Place,
): Promise<void> {
  const released = await tx
    .updateTable('deliveries')
    .set({ status: 'queued', due_at: now() })
    .where((eb) => eb.and({ organization_id, id, status: 'waiting' }))
    .returning('owner_id')
    .executeTakeFirst();
  if (!released) return;
  await jobs.send(tx, notificationQueue, { organizationId: organization_id, id });
  live.hint('update', 'notification', released.owner_id, []);
}

/** Releases the channel's oldest message about an incident that may go now, if there is one. */
export async function releaseNext(
  services: Services,
  tx: Queries,
  { organization_id, channel_id }: Pick<Row<'deliveries'>, 'organization_id' | 'channel_id'>,
): Promise<void> {
  const now = services.now();
  const own = tx
    .selectFrom('deliveries')
    .where((eb) => eb.and({ organization_id, channel_id }))
    .where('incident_id', 'is not', null);
  const hasRoom = (status: keyof typeof MAX_UNDER_WAY): RawBuilder<boolean> =>
    sql`${own
      .select(({ fn }) => fn.countAll().as('total'))
      .where('status', '=', status)
      .where('due_at', '>', after(now, -GIVEN_UP_AFTER))} < ${MAX_UNDER_WAY[status]}`;
  const next = await own
    .select(['organization_id', 'id'])
    .where('status', '=', 'waiting')
    .where(hasRoom('queued'))
    .where(hasRoom('retrying'))
    .where(isNextOfItsIncident(now))
    .orderBy('serial')
    .limit(1)
    .executeTakeFirst();
  if (next) await release(services, tx, next);
}

/** Digests whose pause is over, and messages about incidents that were stored just as the one before them ended. */
export async function releaseWaiting(services: Services): Promise<void> {
  const { database, now } = services;
  const waiting = database.unscoped.selectFrom('deliveries').where('status', '=', 'waiting');
  const digests = await waiting
    .select(['organization_id', 'id'])
    .where('incident_id', 'is', null)
    .where('due_at', '<=', now())
    .execute();
  for (const place of digests)
    await database.scoped([place.organization_id], (tx) => release(services, tx, place));
  const channels = await waiting
    .select(['organization_id', 'channel_id'])
    .distinct()
    .where('incident_id', 'is not', null)
    .execute();
  for (const channel of channels)
    await database.scoped([channel.organization_id], (tx) => releaseNext(services, tx, channel));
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
