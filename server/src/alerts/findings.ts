import type {
  CollapsedAlert,
  collapsedAlertFilters,
  collapsedAlertsQuery,
} from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { sql, type RawBuilder, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../database/database';
import { pageOf } from '../database/queries';
import type { Tables } from '../database/tables';
import type { Services } from '../services';
import { processName, scriptName } from './program';
import { groupsMatching, NAME_ORDERS, type Queue } from './queue';

type Filters = z.output<typeof collapsedAlertFilters>;
type Query = z.output<typeof collapsedAlertsQuery>;

/** The other orders are all that of arrival. */
const SORT_KEYS: Partial<Record<Query['sort_by'], RawBuilder<unknown>>> = {
  severity: sql`(data ->> 'severity')::severity`,
  ...NAME_ORDERS,
  file_count: sql`(data ->> 'file_count')::bigint`,
};

function groupsOf(
  tx: Queries,
  queue: Queue,
  { group_id, ...filters }: Filters,
): SelectQueryBuilder<Tables, 'alert_groups', object> {
  return group_id
    ? groupsMatching(tx, queue, { ...filters, dismissed: 'any' }).where(
        'alert_groups.id',
        '=',
        group_id,
      )
    : groupsMatching(tx, queue, filters);
}

export async function listFindings(
  { database }: Services,
  queue: Queue,
  query: Query,
): Promise<CollapsedAlert[]> {
  const direction = query.sort_desc ? 'desc' : 'asc';
  const key = SORT_KEYS[query.sort_by];
  // By arrival, the first so many findings are among the first so many of the first so many groups.
  const reach = key ? null : query.page * query.per_page;
  const rows = await database.scoped(queue.organizationIds, (tx) => {
    const groups = groupsOf(tx, queue, query)
      .select([
        'organization_id',
        'id',
        'serial',
        'hostname',
        'agent_name',
        'process_name',
        'script_name',
      ])
      .orderBy(query.sort_desc ? 'last_seen' : 'first_seen', direction)
      .orderBy('serial', direction)
      .limit(reach);
    const findings = tx
      .selectFrom(groups.as('g'))
      .crossJoinLateral((eb) =>
        eb
          .selectFrom('findings')
          .select(['id', 'agent_id', 'position', 'received_at', 'data'])
          .whereRef('findings.organization_id', '=', 'g.organization_id')
          .whereRef('group_id', '=', 'g.id')
          .orderBy('position', direction)
          .limit(reach)
          .as('f'),
      );
    return pageOf(key ? findings.orderBy(key, direction) : findings, query)
      .select([
        'f.id as entity_id',
        'g.id as group_id',
        'hostname',
        'agent_name',
        'organization_id',
      ])
      .select(['agent_id', 'received_at', 'data'])
      .orderBy('received_at', direction)
      .orderBy('g.serial', direction)
      .orderBy('position', direction)
      .execute();
  });
  return rows.map(({ data, received_at, ...row }) => ({
    ...data,
    ...row,
    process_name: processName(data.process),
    script_name: scriptName(data.process),
    received_at: received_at.toISOString(),
  }));
}

export function countFindings(
  { database }: Services,
  queue: Queue,
  filters: Filters,
): Promise<Total> {
  return database.scoped(queue.organizationIds, (tx) =>
    groupsOf(tx, queue, filters)
      .select(sql<number>`coalesce(sum(count), 0)::bigint`.as('total'))
      .executeTakeFirstOrThrow(),
  );
}
