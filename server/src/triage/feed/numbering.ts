/**
 * Writers take no lock on the feed, and so commit in any order. An event gets its position only once it has
 * committed, from one transaction at a time. So no event ever appears behind one that a reader has seen.
 */
import { sql, type Expression, type SqlBool } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';

const BATCH_SIZE = 1000;

/**
 * Positions keep up with the clock, in microseconds. After a backup is restored, new events
 * therefore still come after every cursor that was given out since that backup.
 */
export function positionAt(moment: Date): number {
  return moment.getTime() * 1000;
}

export async function readHead(db: Queries): Promise<number> {
  const head = await db.selectFrom('feed_head').select('position').executeTakeFirstOrThrow();
  return head.position;
}

/** Gives a position that nothing has. Nobody else gets one until the transaction ends. */
export async function advanceHead(tx: Queries, now: Date): Promise<number> {
  const head = await tx
    .updateTable('feed_head')
    .set({ position: sql`greatest(position + 1, ${positionAt(now)}::bigint)` })
    .returning('position')
    .executeTakeFirstOrThrow();
  return head.position;
}

/** Gives how many it numbered. */
function numberBatch({ database, now }: Services, wanted: Expression<SqlBool>): Promise<number> {
  return database.transaction(async (tx) => {
    const head = await advanceHead(tx, now());
    const { rows } = await sql<{ count: number }>`
      with next as (
        select ctid as place, row_number() over (order by serial) as step from feed_events
        where ${wanted} order by serial limit ${BATCH_SIZE}
      ), numbered as (
        update feed_events set position = ${head}::bigint + step from next
        where ctid = place and ctid = any(array(select place from next))
      )
      update feed_head set position = position + (select count(*) from next)
      returning position - ${head}::bigint as count`.execute(tx);
    return rows[0]?.count ?? 0;
  });
}

/** Numbers what these organizations, or all, have committed so far. Any process may run this at any time. */
export async function numberEvents(
  services: Services,
  organizationIds?: readonly string[],
): Promise<void> {
  const whose = organizationIds ? among('organization_id', organizationIds) : sql`true`;
  const unnumbered = sql<SqlBool>`position is null and ${whose}`;
  const { last } = await services.database.unscoped
    .selectFrom('feed_events')
    .select(sql<number | null>`max(serial)`.as('last'))
    .where(unnumbered)
    .executeTakeFirstOrThrow();
  if (last === null) return;
  const wanted = sql<SqlBool>`${unnumbered} and serial <= ${last}`;
  while ((await numberBatch(services, wanted)) === BATCH_SIZE);
}
