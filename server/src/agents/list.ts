import type { Agent, agentFilters, agentsQuery } from '@redoubt/shared-contracts/agents';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import type { Queries } from '../database/database';
import { among, pageOf, totalOf } from '../database/queries';
import type { Tables } from '../database/tables';
import { contains } from '../database/text';
import type { Services } from '../services';
import { isoOrNull } from '../time';
import { statusAt } from './status';

type Filters = z.output<typeof agentFilters>;

const SORT_KEYS = {
  hostname: sql`lower(agents.hostname)`,
  system: sql`lower(agents.system)`,
  // By its numbers, so that 1.10 comes after 1.9.
  version: sql`string_to_array(substring(agents.version from '[0-9]+(?:[.][0-9]+)*'), '.')::numeric[]`,
  last_poll: sql`coalesce(agents.last_poll, '-infinity')`,
  enrolled_at: sql`agents.enrolled_at`,
};

const openAlerts = sql<number>`(
  select count(*) from alert_groups
  where organization_id = agents.organization_id and agent_id = agents.id
    and variant = 'ransomware' and not dismissed
)`;

function matching(
  tx: Queries,
  scope: Scope,
  { search, status }: Filters,
  now: Date,
): SelectQueryBuilder<Tables, 'agents', object> {
  let query = tx.selectFrom('agents').where(among('agents.organization_id', scope.organizationIds));
  if (search) query = query.where(contains(['hostname', 'system', 'platform', 'version'], search));
  if (status?.length) query = query.where(statusAt(now), 'in', status);
  return query;
}

export async function listAgents(
  { database, now }: Services,
  scope: Scope,
  query: z.output<typeof agentsQuery>,
): Promise<Agent[]> {
  const at = now();
  const direction = query.sort_desc ? 'desc' : 'asc';
  const rows = await database.scoped(scope.organizationIds, (tx) =>
    pageOf(matching(tx, scope, query, at), query)
      .innerJoin('organizations', 'organizations.id', 'agents.organization_id')
      .select(['agents.id as entity_id', 'organization_id', 'hostname', 'platform', 'system'])
      .select(['architecture', 'version', 'capabilities', 'coverage', 'alert_only_mode'])
      .select(['enrolled_at', 'last_poll', 'clock_skew_ms', 'dropped_reports'])
      .select(['unseen_crash_logs', 'unseen_suspicious_processes'])
      .select([statusAt(at).as('status'), openAlerts.as('open_alerts')])
      .orderBy(SORT_KEYS[query.sort_by], direction)
      .orderBy('agents.id', direction)
      .execute(),
  );
  return rows.map((row) => ({
    ...row,
    enrolled_at: row.enrolled_at.toISOString(),
    last_poll: isoOrNull(row.last_poll),
  }));
}

export function countAgents(
  { database, now }: Services,
  scope: Scope,
  filters: Filters,
): Promise<Total> {
  return database.scoped(scope.organizationIds, (tx) =>
    totalOf(matching(tx, scope, filters, now())),
  );
}
