import type { Outbreak, outbreaksQuery } from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Severity } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { z } from 'zod';
import { pageOf } from '../database/queries';
import type { Services } from '../services';
import { groupsMatching, readGroups, type Filters, type Queue } from './queue';

/** A program is described by its newest group, and its figures are those of all that match. */
export function listOutbreaks(
  { database }: Services,
  queue: Queue,
  query: z.output<typeof outbreaksQuery>,
): Promise<Outbreak[]> {
  const key =
    query.sort_by === 'process_name' ? sql`min(lower(process_name))` : sql.ref(query.sort_by);
  return database.scoped(queue.organizationIds, async (tx) => {
    const folded = await pageOf(groupsMatching(tx, queue, query), query)
      .groupBy('group_key')
      .select([
        'group_key as entity_id',
        sql<string>`(array_agg(id order by serial desc))[1]`.as('newest_alert_id'),
        sql<Severity>`max(severity)`.as('severity'),
        sql<number>`count(*)`.as('alert_count'),
        sql<number>`count(distinct agent_id)`.as('host_count'),
        sql<number>`count(distinct organization_id)`.as('customer_count'),
        sql<number>`sum(count)::float8`.as('count'),
        sql<number>`sum(file_count)::float8`.as('file_count'),
        sql<Date>`min(first_seen)`.as('first_seen'),
        sql<Date>`max(last_seen)`.as('last_seen'),
      ])
      .orderBy(key, query.sort_desc ? 'desc' : 'asc')
      .orderBy(sql`max(serial)`, 'desc')
      .execute();
    const newest = await readGroups(
      tx,
      queue,
      folded.map((row) => row.newest_alert_id),
    );
    return folded.flatMap((row) => {
      const group = newest.find(({ id }) => id === row.newest_alert_id);
      const times = {
        first_seen: row.first_seen.toISOString(),
        last_seen: row.last_seen.toISOString(),
      };
      return group ? { ...group, ...row, ...times } : [];
    });
  });
}

export function countOutbreaks(
  { database }: Services,
  queue: Queue,
  filters: Filters,
): Promise<Total> {
  return database.scoped(queue.organizationIds, (tx) =>
    groupsMatching(tx, queue, filters)
      .select(sql<number>`count(distinct group_key)`.as('total'))
      .executeTakeFirstOrThrow(),
  );
}
