import type { alertFilters, AlertGroup, alertsQuery } from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import type { Queries } from '../database/database';
import { among, pageOf, totalOf } from '../database/queries';
import type { Tables } from '../database/tables';
import { contains } from '../database/text';
import { notFound } from '../http/refusal';
import type { Services } from '../services';
import { isoOrNull, storableTime } from '../time';
import type { GroupRow } from './groups';

/** The alerts of one variant in a scope. */
export type Queue = Scope & { variant: Variant };

type Filters = z.output<typeof alertFilters>;
type Groups = SelectQueryBuilder<Tables, 'alert_groups', object>;

const SEARCHED = [
  'hostname',
  'process_name',
  'process_path',
  'folder',
  'summary',
  'rule_title',
  'note',
];

export function groupsMatching(tx: Queries, queue: Queue, filters: Partial<Filters>): Groups {
  const { dismissed, search, process_name, hostname, agent_id, severity } = filters;
  const { last_seen_start, last_seen_end, file_count_start, file_count_end } = filters;
  let query = tx
    .selectFrom('alert_groups')
    .where(among('alert_groups.organization_id', queue.organizationIds))
    .where('alert_groups.variant', '=', queue.variant);

  if (dismissed !== undefined) query = query.where('dismissed', '=', dismissed);
  if (search) query = query.where(contains(SEARCHED, search));
  if (process_name) query = query.where(contains(['process_name'], process_name));
  if (hostname) query = query.where(contains(['hostname'], hostname));
  if (agent_id) query = query.where('alert_groups.agent_id', '=', agent_id);
  if (severity?.length) query = query.where('severity', 'in', severity);
  if (last_seen_start) query = query.where('last_seen', '>=', storableTime(last_seen_start));
  if (last_seen_end) query = query.where('last_seen', '<=', storableTime(last_seen_end));
  if (file_count_start !== undefined) query = query.where('file_count', '>=', file_count_start);
  if (file_count_end !== undefined) query = query.where('file_count', '<=', file_count_end);
  return query;
}

function present(row: GroupRow & { organization_name: string }): AlertGroup {
  const { rule_id, rule_title, rule_technique, ...rest } = row;
  return {
    ...rest,
    entity_id: row.id,
    rule: { id: rule_id, title: rule_title, technique: rule_technique ?? undefined },
    first_seen: row.first_seen.toISOString(),
    last_seen: row.last_seen.toISOString(),
    dismissed_at: isoOrNull(row.dismissed_at),
  };
}

async function fetchGroups(groups: Groups): Promise<AlertGroup[]> {
  const rows = await groups
    .innerJoin('organizations', 'organizations.id', 'alert_groups.organization_id')
    .selectAll('alert_groups')
    .select('organizations.name as organization_name')
    .execute();
  return rows.map(present);
}

export function listGroups(
  { database }: Services,
  queue: Queue,
  query: z.output<typeof alertsQuery>,
): Promise<AlertGroup[]> {
  const direction = query.sort_desc ? 'desc' : 'asc';
  const column = sql.ref(query.sort_by);
  const isText = query.sort_by === 'hostname' || query.sort_by === 'process_name';
  return database.scoped(queue.organizationIds, (tx) =>
    fetchGroups(
      pageOf(groupsMatching(tx, queue, query), query)
        .orderBy(isText ? sql`lower(${column})` : column, direction)
        // A total order, so that no row is on two pages.
        .orderBy('serial', direction),
    ),
  );
}

export function countGroups(
  { database }: Services,
  queue: Queue,
  filters: Filters,
): Promise<Total> {
  return database.scoped(queue.organizationIds, (tx) =>
    totalOf(groupsMatching(tx, queue, filters)),
  );
}

export async function readGroup(tx: Queries, queue: Queue, id: string): Promise<AlertGroup> {
  const [group] = await fetchGroups(
    groupsMatching(tx, queue, {}).where('alert_groups.id', '=', id),
  );
  if (!group) throw notFound('The alert');
  return group;
}

export function getGroup({ database }: Services, queue: Queue, id: string): Promise<AlertGroup> {
  return database.scoped(queue.organizationIds, (tx) => readGroup(tx, queue, id));
}
