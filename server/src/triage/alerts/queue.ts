import type {
  alertFilters,
  AlertGroup,
  AlertReference,
  alertsQuery,
  sortedAlerts,
} from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, chunksOf, pageOf, totalOf } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { ApiError, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { isoOrNull, storableTime } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import type { GroupRow } from './groups';
import { inColumns, matchesSearch } from './search';

const REFERENCE_BATCH_SIZE = 2000;

/** The alerts of one variant in a scope. */
export type Queue = Scope & { variant: Variant };

export type Filters = z.output<typeof alertFilters>;
type Sorting = Pick<z.output<typeof sortedAlerts>, 'sort_by' | 'sort_desc'>;
export type Groups = SelectQueryBuilder<Tables, 'alert_groups', object>;

function assignedTo(who: string, { actor }: Queue): Expression<SqlBool> {
  if (who === 'nobody') return sql`assignee_id is null`;
  if (who === 'others') return sql`assignee_id <> ${actor.id}`;
  return sql`assignee_id = ${who === 'me' ? actor.id : who}`;
}

function withinRanges(groups: Groups, filters: Partial<Filters>): Groups {
  let query = groups;
  for (const [end, comparison] of [
    ['start', '>='],
    ['end', '<='],
  ] as const) {
    for (const column of ['first_seen', 'last_seen'] as const) {
      const time = filters[`${column}_${end}`];
      if (time) query = query.where(column, comparison, storableTime(time));
    }
    for (const column of ['count', 'file_count'] as const) {
      const number = filters[`${column}_${end}`];
      if (number !== undefined) query = query.where(column, comparison, number);
    }
  }
  return query;
}

export function groupsMatching(tx: Queries, queue: Queue, filters: Partial<Filters> = {}): Groups {
  const { dismissed, search, process_name, hostname, agent_id, customer_id } = filters;
  const { program, rule_id, drill, severity, verdict, assignee } = filters;
  let query = tx
    .selectFrom('alert_groups')
    .where(among('alert_groups.organization_id', queue.organizationIds))
    .where('alert_groups.variant', '=', queue.variant);

  if (typeof dismissed === 'boolean') query = query.where('dismissed', '=', dismissed);
  if (search) query = query.where(matchesSearch(search, queue.organizationIds));
  if (process_name) query = query.where(inColumns(['process_name', 'script_name'], process_name));
  if (hostname) query = query.where(inColumns(['hostname', 'agent_name'], hostname));
  if (agent_id) query = query.where('alert_groups.agent_id', '=', agent_id);
  if (customer_id?.length) query = query.where(among('alert_groups.organization_id', customer_id));
  if (program) query = query.where('group_key', '=', program);
  if (rule_id) query = query.where('rule_id', '=', rule_id);
  if (drill !== undefined) query = query.where('drill', '=', drill);
  if (severity?.length) query = query.where('severity', 'in', severity);
  if (verdict?.length) query = query.where('verdict', 'in', verdict);
  if (assignee?.length)
    query = query.where((eb) => eb.or(assignee.map((who) => assignedTo(who, queue))));
  return withinRanges(query, filters);
}

/** Hosts and programs are in the order of the names that screens show. */
export const NAME_ORDERS = {
  hostname: sql<string>`lower(coalesce(agent_name, hostname))`,
  process_name: sql<string>`lower(coalesce(script_name, process_name))`,
};

export function sorted(groups: Groups, { sort_by, sort_desc }: Sorting): Groups {
  const direction = sort_desc ? 'desc' : 'asc';
  const key = {
    ...NAME_ORDERS,
    organization_name: sql`(select lower(name) from organizations where id = alert_groups.organization_id)`,
    assignee_name: sql`coalesce(lower(assignee_name), '')`,
    dismissed_at: sql`coalesce(dismissed_at, '-infinity')`,
  }[sort_by as string];
  // A total order, so that no row is on two pages.
  return groups.orderBy(key ?? sql.ref(sort_by), direction).orderBy('serial', direction);
}

const SOURCE = sql<AlertGroup['source']>`(
  select source from agents
  where agents.organization_id = alert_groups.organization_id and agents.id = alert_groups.agent_id
)`.as('source');

export function present(
  row: GroupRow & Pick<AlertGroup, 'organization_name' | 'source'>,
): AlertGroup {
  const { rule_id, rule_title, rule_technique, ...rest } = row;
  return {
    ...rest,
    entity_id: row.id,
    program: row.group_key,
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
    .select(['organizations.name as organization_name', SOURCE])
    .execute();
  return rows.map(present);
}

export function listGroups(
  { database }: Services,
  queue: Queue,
  query: z.output<typeof alertsQuery>,
): Promise<AlertGroup[]> {
  return database.scoped(queue.organizationIds, async (tx) => {
    // The page is found first, since an index can do that without reading the rows that it passes.
    const page = await pageOf(sorted(groupsMatching(tx, queue, query), query), query)
      .select(['organization_id', 'id'])
      .execute();
    const organizationIds = [...new Set(page.map((row) => row.organization_id))];
    return readGroups(
      tx,
      { ...queue, organizationIds },
      page.map((row) => row.id),
    );
  });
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

/** Everything that matches at this moment, so that an action can be confirmed for exactly these. */
export async function referencesMatching(
  { database }: Services,
  queue: Queue,
  filters: Filters,
): Promise<AlertReference[]> {
  const matches = await database.scoped(queue.organizationIds, (tx) =>
    groupsMatching(tx, queue, filters)
      .select('id')
      .limit(TRIAGE_LIMITS.matching + 1)
      .execute(),
  );
  if (matches.length > TRIAGE_LIMITS.matching) {
    throw new ApiError(
      400,
      `More than ${TRIAGE_LIMITS.matching.toLocaleString('en')} alerts match. Narrow the filters.`,
      { code: 'too_many' },
    );
  }
  const references: AlertReference[] = [];
  const ids = matches.map(({ id }) => id);
  for (const chunk of chunksOf(ids, REFERENCE_BATCH_SIZE)) {
    const found = await database.scoped(queue.organizationIds, (tx) =>
      groupsMatching(tx, queue)
        .where(among('id', chunk))
        .select(['id as entity_id', 'organization_id', 'agent_id', 'hostname', 'agent_name'])
        .select(['count', SOURCE])
        .execute(),
    );
    references.push(...found);
  }
  return references;
}

/** In the order of `ids`, without those that are not there. */
export async function readGroups(tx: Queries, queue: Queue, ids: string[]): Promise<AlertGroup[]> {
  const groups = await fetchGroups(groupsMatching(tx, queue).where(among('alert_groups.id', ids)));
  const byId = new Map(groups.map((group) => [group.id, group]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function readGroup(tx: Queries, queue: Queue, id: string): Promise<AlertGroup> {
  const [group] = await readGroups(tx, queue, [id]);
  if (!group) throw notFound('The alert');
  return group;
}

export function getGroup({ database }: Services, queue: Queue, id: string): Promise<AlertGroup> {
  return database.scoped(queue.organizationIds, (tx) => readGroup(tx, queue, id));
}
