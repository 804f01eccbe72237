import type {
  CollapsedAlert,
  collapsedAlertFilters,
  collapsedAlertsQuery,
} from '@redoubt/shared-contracts/alerts';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { severity } from '@redoubt/shared-contracts/findings';
import { sql, type RawBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, pageOf } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { processName, scriptName } from '../../fleet/process-names';
import { inFindingSlices } from './finding-slices';
import { groupsMatching, NAME_ORDERS, type Groups, type Queue } from './queue';

type Filters = z.output<typeof collapsedAlertFilters>;
type Query = z.output<typeof collapsedAlertsQuery>;

/** An order that goes by a finding's own data, as numbers. */
interface Rank {
  ofFinding: RawBuilder<number>;
  /** Of an alert's findings. */
  lowest: RawBuilder<number>;
  highest: RawBuilder<number>;
}

const weightOf = (level: RawBuilder<unknown>): RawBuilder<number> =>
  sql`array_position(${severity.options}::severity[], ${level})`;

const RANKS: Partial<Record<Query['sort_by'], Rank>> = {
  severity: {
    ofFinding: weightOf(sql`(data ->> 'severity')::severity`),
    lowest: weightOf(sql`min_severity`),
    highest: weightOf(sql`severity`),
  },
  file_count: {
    ofFinding: sql`(data ->> 'file_count')::bigint`,
    lowest: sql`min_file_count`,
    highest: sql`max_file_count`,
  },
};

/** The orders that go by its alert. The rest are all that of arrival. */
const NAMES: Partial<Record<Query['sort_by'], RawBuilder<string>>> = NAME_ORDERS;

/** A page further down than this is left to the database, which can sort on disk. */
const MAX_RANKED = 100_000;

type Listed = Pick<
  CollapsedAlert,
  'entity_id' | 'group_id' | 'hostname' | 'agent_name' | 'organization_id' | 'agent_id'
> &
  Pick<Row<'findings'>, 'received_at' | 'data'>;

interface Ranked {
  id: string;
  rank: number;
  received_at: Date;
  group_serial: number;
  position: number;
}

function groupsOf(tx: Queries, queue: Queue, { group_id, ...filters }: Filters): Groups {
  return group_id
    ? groupsMatching(tx, queue, { ...filters, dismissed: 'any' }).where(
        'alert_groups.id',
        '=',
        group_id,
      )
    : groupsMatching(tx, queue, filters);
}

function pageInOneQuery({ database }: Services, queue: Queue, query: Query): Promise<Listed[]> {
  const direction = query.sort_desc ? 'desc' : 'asc';
  const [rank, name] = [RANKS[query.sort_by], NAMES[query.sort_by]];
  const key = rank?.ofFinding ?? name;
  // Except by rank, the first so many findings are among the first so many of the first so many groups.
  const access = rank ? null : query.page * query.per_page;
  return database.scoped(queue.organizationIds, (tx) => {
    const matching = groupsOf(tx, queue, query);
    const groups = (name ? matching.orderBy(name, direction) : matching)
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
      .limit(access);
    const findings = tx
      .selectFrom(groups.as('g'))
      .crossJoinLateral((eb) =>
        eb
          .selectFrom('findings')
          .select(['id', 'agent_id', 'position', 'received_at', 'data'])
          .whereRef('findings.organization_id', '=', 'g.organization_id')
          .whereRef('group_id', '=', 'g.id')
          .orderBy('position', direction)
          .limit(access)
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
}

function compareRanked(one: Ranked, other: Ranked): number {
  return (
    one.rank - other.rank ||
    one.received_at.getTime() - other.received_at.getTime() ||
    one.group_serial - other.group_serial ||
    one.position - other.position
  );
}

/** No index gives this order, so all the findings of these alerts are read, and the first of each slice are merged. */
async function firstAmong(
  services: Services,
  queue: Queue,
  query: Query,
  { ofFinding }: Rank,
  narrow: (matching: Groups) => Groups,
): Promise<Ranked[]> {
  const access = query.page * query.per_page;
  const [direction, sign] = query.sort_desc ? [sql`desc`, -1] : [sql`asc`, 1];
  const slices = inFindingSlices<Ranked>(
    services,
    queue.organizationIds,
    (tx) => narrow(groupsOf(tx, queue, query)),
    (findings) => sql`select id, ${ofFinding} as rank, received_at, group_serial, position
      from ${findings}
      order by rank ${direction}, received_at ${direction}, group_serial ${direction}, position ${direction}
      limit ${access}`,
  );
  let first: Ranked[] = [];
  for await (const slice of slices) {
    const merged = first.concat(slice).sort((one, other) => sign * compareRanked(one, other));
    first = merged.slice(0, access);
  }
  return first;
}

/**
 * An alert's row says how early in the order any of its findings can come. The most promising alerts
 * fill the pages, and then only an alert that could come before their last finding can change them.
 */
async function firstByRank(
  services: Services,
  queue: Queue,
  query: Query,
  rank: Rank,
): Promise<Ranked[]> {
  const access = query.page * query.per_page;
  const [direction, isAhead, earliest] = query.sort_desc
    ? (['desc', '>=', [rank.highest, sql`last_seen`, sql`serial`]] as const)
    : (['asc', '<=', [rank.lowest, sql`first_seen`, sql`serial`]] as const);
  const likely = await firstAmong(services, queue, query, rank, (matching) =>
    earliest.reduce((groups, key) => groups.orderBy(key, direction), matching).limit(access),
  );
  const last = likely[access - 1];
  if (!last) return likely;
  return firstAmong(services, queue, query, rank, (matching) =>
    matching.where(
      sql`(${sql.join(earliest)})`,
      isAhead,
      sql`(${last.rank}, ${last.received_at}, ${last.group_serial})`,
    ),
  );
}

async function pageByRank(
  services: Services,
  queue: Queue,
  query: Query,
  rank: Rank,
): Promise<Listed[]> {
  const first = await firstByRank(services, queue, query, rank);
  const ids = first.slice((query.page - 1) * query.per_page).map(({ id }) => id);
  const rows = await services.database.scoped(queue.organizationIds, (tx) =>
    tx
      .selectFrom('findings as f')
      .innerJoin('alert_groups as g', (join) =>
        join.onRef('g.organization_id', '=', 'f.organization_id').onRef('g.id', '=', 'f.group_id'),
      )
      .select(['f.id as entity_id', 'g.id as group_id', 'hostname', 'agent_name'])
      .select(['f.organization_id', 'f.agent_id', 'received_at', 'data'])
      .where(among('f.organization_id', queue.organizationIds))
      .where(among('f.id', ids))
      .execute(),
  );
  const byId = new Map(rows.map((row) => [row.entity_id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function listFindings(
  services: Services,
  queue: Queue,
  query: Query,
): Promise<CollapsedAlert[]> {
  const rank = RANKS[query.sort_by];
  const rows = await (rank && query.page * query.per_page <= MAX_RANKED
    ? pageByRank(services, queue, query, rank)
    : pageInOneQuery(services, queue, query));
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
