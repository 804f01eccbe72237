import type {
  AllowedProcess,
  allowListFilters,
  allowListQuery,
} from '@redoubt/shared-contracts/allow-list';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../database/database';
import { pageOf, totalOf } from '../database/queries';
import type { Tables } from '../database/tables';
import { contains } from '../database/text';
import type { Services } from '../services';
import { isoOrNull } from '../time';
import type { Keeper } from './keeper';
import { entriesFor } from './rules';
import { CONDITIONS } from './tables';

type Entries = SelectQueryBuilder<Tables, 'allow_entries', object>;
type Filters = z.output<typeof allowListFilters> & { hidden: boolean };

function matching(
  tx: Queries,
  keeper: Keeper,
  { hidden, search, expired }: Filters,
  now: Date,
): Entries {
  let query = entriesFor(tx, keeper.organization.entity_id)
    .where('hidden', '=', hidden)
    .where('variant', 'in', [keeper.variant, 'both']);
  if (search) {
    const inChildren = sql<boolean>`children @> ${JSON.stringify([{ sha256: search.toLowerCase() }])}::jsonb`;
    query = query.where((eb) =>
      eb.or([contains(['name', 'reason', 'created_by', ...CONDITIONS], search), inChildren]),
    );
  }
  if (expired !== undefined)
    query = query.where(sql`coalesce(expires_at <= ${now}, false)`, '=', expired);
  return query;
}

export async function fetchEntries(
  entries: Entries,
  { organization }: Keeper,
  now: Date,
): Promise<AllowedProcess[]> {
  const hits = sql`from allow_hits where entry_id = allow_entries.id`;
  const rows = await entries
    .selectAll()
    .select(sql<number>`(select coalesce(sum(count), 0)::bigint ${hits})`.as('hit_count'))
    .select(sql<Date | null>`(select max(last_hit) ${hits})`.as('last_hit'))
    .execute();
  return rows.map((row) => ({
    ...row,
    entity_id: row.id,
    organization_name:
      row.organization_id === organization.entity_id
        ? organization.name
        : (organization.managed_by_name ?? ''),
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
  return database.scoped(keeper.withCustomers, (tx) => {
    const entries = matching(tx, keeper, query, now())
      .orderBy(key, query.sort_desc ? 'desc' : 'asc')
      .orderBy('id');
    return fetchEntries(pageOf(entries, query), keeper, now());
  });
}

export function countEntries(
  { database, now }: Services,
  keeper: Keeper,
  filters: Filters,
): Promise<Total> {
  return database.scoped(keeper.organizationIds, (tx) =>
    totalOf(matching(tx, keeper, filters, now())),
  );
}
