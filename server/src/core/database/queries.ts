import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import type { Queries } from './database';

/** One parameter however many ids there are, and valid with none. */
export function among(column: string, ids: readonly string[]): Expression<SqlBool> {
  return sql<SqlBool>`${sql.ref(column)} = any(${ids}::uuid[])`;
}

export interface Paging {
  page: number;
  per_page: number;
}

export function pageOf<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  { page, per_page }: Paging,
): SelectQueryBuilder<Tables, From, Row> {
  return query.limit(per_page).offset((page - 1) * per_page);
}

export async function totalOf<Tables, From extends keyof Tables>(
  query: SelectQueryBuilder<Tables, From, object>,
): Promise<{ total: number }> {
  const row = await query.select(sql<number>`count(*)`.as('total')).executeTakeFirstOrThrow();
  return row as { total: number };
}

/** Pieces that stay within a statement's limit on parameters, and hold the embedded engine only briefly. */
export function* chunksOf<Item>(items: readonly Item[], size = 500): Generator<Item[]> {
  for (let from = 0; from < items.length; from += size) yield items.slice(from, from + size);
}

/** For a table with `all_customers`: an organization's own rows, and those that its provider has for all. */
export function ownOrInherited(organizationId: string): Expression<SqlBool> {
  return sql<SqlBool>`(organization_id = ${organizationId} or all_customers
    and organization_id = (select managed_by from organizations where id = ${organizationId}))`;
}

/**
 * For the rest of a transaction that joins a list of keys to a table. The planner cannot see how
 * short the list is, and would read the whole table.
 */
export async function preferLookups(tx: Queries): Promise<void> {
  await sql`select set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true)`.execute(
    tx,
  );
}

/**
 * For the rest of a transaction that counts many rows into few groups. The planner expects far more
 * groups than there are, and would sort the rows or spill them to disk.
 */
export async function preferHashing(tx: Queries): Promise<void> {
  await sql`select set_config('enable_sort', 'off', true), set_config('work_mem', '64MB', true)`.execute(
    tx,
  );
}
