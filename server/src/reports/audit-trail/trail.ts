import type {
  AuditEntry,
  auditExportQuery,
  auditFilters,
  auditQuery,
} from '@redoubt/shared-contracts/audit';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { AUDIT_LOG_TYPES } from '@redoubt/shared-contracts/limits';
import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import type { z } from 'zod';
import type { Queries } from '../../core/database/database';
import { among, pageOf, totalOf } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { contains } from '../../core/database/text';
import type { Services } from '../../core/services';
import { storableTime } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { AGENT_NAME, matchesShownText } from './search';

type Filters = z.output<typeof auditFilters>;
type Entries = SelectQueryBuilder<Tables, 'audit_log', object>;

const BATCH_ROWS = 1000;

const isPlatform = (scope: Scope): boolean => scope.organization.organization_type === 'superadmin';

/** Row-level security would hide from the platform the entries that belong to no organization. */
function reading<Result>(
  { database }: Services,
  scope: Scope,
  work: (tx: Queries) => Promise<Result>,
): Promise<Result> {
  return isPlatform(scope) ? work(database.unscoped) : database.scoped(scope.organizationIds, work);
}

/** With all that it manages, the platform also sees the trails of deleted organizations. */
function visibleIn(scope: Scope, filters: Filters): Expression<SqlBool> {
  const own = among('organization_id', scope.organizationIds);
  // What others do in a provider can name any of its customers.
  if (scope.customers)
    return sql`(${own} and (organization_id <> ${scope.organization.entity_id} or actor_id = ${scope.actor.id}))`;
  if (!isPlatform(scope)) return own;
  return filters.scope === 'managed'
    ? sql`(${own} or not exists (select from organizations where id = organization_id and deleted_at is null))`
    : sql`(${own} or organization_id is null)`;
}

function matching(tx: Queries, scope: Scope, filters: Filters): Entries {
  const { log_type = [], user_name, ip_address, search, start, end } = filters;
  const wanted = [...log_type, ...AUDIT_LOG_TYPES.filter((type) => filters[type])];
  const unwanted = AUDIT_LOG_TYPES.filter((type) => filters[type] === false);
  let query = tx.selectFrom('audit_log').where(visibleIn(scope, filters));
  if (wanted.length) query = query.where('log_type', 'in', wanted);
  if (unwanted.length) query = query.where('log_type', 'not in', unwanted);
  if (user_name) query = query.where(contains(['actor_name'], user_name));
  if (ip_address) query = query.where(contains(['ip_address'], ip_address));
  if (search) query = query.where(matchesShownText(search));
  if (start) query = query.where('at', '>=', storableTime(start));
  if (end) query = query.where('at', '<=', storableTime(end));
  return query;
}

async function fetchEntries(entries: Entries, descending: boolean): Promise<AuditEntry[]> {
  const direction = descending ? 'desc' : 'asc';
  const rows = await entries
    .leftJoin('organizations', 'organizations.id', 'organization_id')
    .selectAll('audit_log')
    .select(['organizations.name as organization_name', AGENT_NAME.as('agent_name')])
    .orderBy('at', direction)
    .orderBy('serial', direction)
    .$narrowType<Pick<AuditEntry, 'before' | 'after'>>()
    .execute();
  return rows.map(({ serial, at, actor_name, ...row }) => ({
    ...row,
    entity_id: String(serial),
    at: at.toISOString(),
    user_name: actor_name,
  }));
}

export function listTrail(
  services: Services,
  scope: Scope,
  query: z.output<typeof auditQuery>,
): Promise<AuditEntry[]> {
  return reading(services, scope, (tx) =>
    fetchEntries(pageOf(matching(tx, scope, query), query), query.sort_desc),
  );
}

export function countTrail(services: Services, scope: Scope, filters: Filters): Promise<Total> {
  return reading(services, scope, (tx) => totalOf(matching(tx, scope, filters)));
}

/** Every match, a part at a time. Each part begins after the last entry of the one before. */
export async function* wholeTrail(
  services: Services,
  scope: Scope,
  query: z.output<typeof auditExportQuery>,
): AsyncGenerator<AuditEntry[]> {
  let last: AuditEntry | undefined;
  do {
    const from = last && sql`(${last.at}::timestamptz, ${last.entity_id}::bigint)`;
    const entries = await reading(services, scope, (tx) => {
      const all = matching(tx, scope, query);
      const rest = from ? all.where(sql`(at, serial)`, query.sort_desc ? '<' : '>', from) : all;
      return fetchEntries(rest.limit(BATCH_ROWS), query.sort_desc);
    });
    yield entries;
    last = entries[BATCH_ROWS - 1];
  } while (last);
}
