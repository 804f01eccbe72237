import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { untilNoneLeft } from '../../core/database/deletion';
import { ownOrInherited } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { advanceHead, numberEvents } from './numbering';

const BATCH_SIZE = 2000;

/** The positions of the oldest events, up to the first that is to be kept. */
async function outlived(
  db: Queries,
  organizationId: string,
  cutoff: Date,
  limit: number,
): Promise<number[]> {
  const oldest = await db
    .selectFrom('feed_events')
    .select(['position', 'at'])
    .where('organization_id', '=', organizationId)
    .where('position', 'is not', null)
    .$narrowType<{ position: number }>()
    .orderBy('position')
    .limit(limit)
    .execute();
  const kept = oldest.findIndex(({ at }) => at >= cutoff);
  return oldest.slice(0, kept < 0 ? undefined : kept).map(({ position }) => position);
}

/** Notes the removal for readers, and counts it against each destination that had not got so far. */
async function removeSome(
  tx: Queries,
  organization_id: string,
  cutoff: Date,
  now: Date,
): Promise<boolean> {
  const head = await advanceHead(tx, now);
  const positions = await outlived(tx, organization_id, cutoff, BATCH_SIZE);
  const position = positions.at(-1);
  if (position === undefined) return false;
  await tx
    .deleteFrom('feed_events')
    .where('organization_id', '=', organization_id)
    .where('position', '<=', position)
    .execute();
  await tx
    .insertInto('feed_trims')
    .values({ organization_id, position, head })
    .onConflict((known) => known.column('organization_id').doUpdateSet({ position, head }))
    .execute();
  await tx
    .updateTable('feed_destinations')
    .set({
      lost_count: sql`lost_count + (select count(*) from unnest(${positions}::bigint[]) as gone where gone > position)`,
      last_lost_at: now,
    })
    .where(ownOrInherited(organization_id))
    .where('position', '<', position)
    .execute();
  return positions.length === BATCH_SIZE;
}

export async function trimFeed(
  services: Services,
  organizationId: string,
  cutoff: Date,
): Promise<void> {
  const { database, now } = services;
  await numberEvents(services, [organizationId]);
  if (!(await outlived(database.unscoped, organizationId, cutoff, 1)).length) return;
  await untilNoneLeft(() =>
    database.transaction((tx) => removeSome(tx, organizationId, cutoff, now())),
  );
}
