import type {
  AllowedProcess,
  allowListFilters,
  allowListQuery,
} from '@redoubt/shared-contracts/allow-list';
import type { Total } from '@redoubt/shared-contracts/envelope';
import {
  sql,
  type Expression,
  type RawBuilder,
  type SelectQueryBuilder,
  type SqlBool,
} from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../database/database';
import { among, ownOrInherited, pageOf, totalOf } from '../database/queries';
import type { Tables } from '../database/tables';
import { contains } from '../database/text';
import type { Services } from '../services';
import { isoOrNull } from '../time';
import { givenHostNames } from './host-names';
import type { Keeper } from './keeper';
import { revisionOf } from './rules';
import { CONDITIONS } from './tables';

type Entries = SelectQueryBuilder<Tables, 'allow_entries', object>;
type Filters = z.output<typeof allowListFilters> & { hidden: boolean };

function hostsInReach({ inReach, listed }: Keeper): string[] {
  return [...new Set([...inReach, ...listed])];
}

/** Hits are kept by the customers in which they were made. */
function readScope({ withCustomers, listed }: Keeper): string[] {
  return [...new Set([...withCustomers, ...listed])];
}

/** Who keeps an entry. A client's transaction cannot read its provider's row. */
function keeperName({ organization }: Keeper): RawBuilder<string> {
  return sql`coalesce(
    (select name from organizations where id = allow_entries.organization_id), ${organization.managed_by_name ?? ''}
  )`;
}

function matchesSearch(tx: Queries, keeper: Keeper, text: string): Expression<SqlBool> {
  const onNamedHost = givenHostNames(tx, hostsInReach(keeper))
    .select('entry_id')
    .where(contains(['agent_name'], text));
  // In one customer's list its own name would match every row.
  const sole = keeper.listed.length === 1 ? keeper.listed : [];
  return sql`(${contains(['name', 'reason', 'created_by', ...CONDITIONS], text)}
    or exists (
      select from jsonb_to_recordset(children) as child (sha256 text, reason text, created_by text)
      where ${contains(['child.sha256', 'child.reason', 'child.created_by'], text)}
    )
    or id in ${onNamedHost}
    or not ${among('organization_id', sole)} and ${contains([keeperName(keeper)], text)})`;
}

function matching(
  tx: Queries,
  keeper: Keeper,
  { hidden, search, expired, entity_id }: Filters,
  now: Date,
): Entries {
  let query = tx
    .selectFrom('allow_entries')
    .where((eb) =>
      eb.or([
        ownOrInherited(keeper.organization.entity_id),
        among('organization_id', keeper.listed),
      ]),
    )
    .where('hidden', '=', hidden)
    .where('variant', 'in', [keeper.variant, 'both']);
  if (entity_id) query = query.where('id', '=', entity_id);
  if (search) query = query.where(matchesSearch(tx, keeper, search));
  if (expired !== undefined)
    query = query.where(sql`coalesce(expires_at <= ${now}, false)`, '=', expired);
  return query;
}

export async function fetchEntries(
  tx: Queries,
  entries: Entries,
  keeper: Keeper,
  now: Date,
): Promise<AllowedProcess[]> {
  const hits = sql`from allow_hits where entry_id = allow_entries.id`;
  const rows = await entries
    .selectAll()
    .select(keeperName(keeper).as('organization_name'))
    .select(sql<number>`(select coalesce(sum(count), 0)::bigint ${hits})`.as('hit_count'))
    .select(sql<Date | null>`(select max(last_hit) ${hits})`.as('last_hit'))
    .execute();
  const onOneHost = rows.flatMap((row) => (row.hostname ? row.id : []));
  const hosts = onOneHost.length
    ? await givenHostNames(tx, hostsInReach(keeper))
        .selectAll()
        .where(among('entry_id', onOneHost))
        .execute()
    : [];
  return rows.map((row) => ({
    ...row,
    entity_id: row.id,
    agent_name: hosts.find((host) => host.entry_id === row.id)?.agent_name ?? null,
    revision: revisionOf(row),
    created_at: row.created_at.toISOString(),
    expires_at: isoOrNull(row.expires_at),
    expired: !!row.expires_at && row.expires_at <= now,
    last_hit: isoOrNull(row.last_hit),
  }));
}

export function listEntries(
  { database, now }: Services,
  keeper: Keeper,
  query: z.output<typeof allowListQuery> & Filters,
): Promise<AllowedProcess[]> {
  const key = query.sort_by === 'name' ? sql`lower(name)` : sql.ref(query.sort_by);
  return database.scoped(readScope(keeper), (tx) => {
    const entries = matching(tx, keeper, query, now())
      .orderBy(key, query.sort_desc ? 'desc' : 'asc')
      .orderBy('id');
    return fetchEntries(tx, pageOf(entries, query), keeper, now());
  });
}

export function countEntries(
  { database, now }: Services,
  keeper: Keeper,
  filters: Filters,
): Promise<Total> {
  return database.scoped(readScope(keeper), (tx) => totalOf(matching(tx, keeper, filters, now())));
}
