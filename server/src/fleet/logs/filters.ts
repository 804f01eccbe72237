/** What the two logs have in common. Each queries its table as `entry`, joined to `agents`. */
import type { logFilters } from '@redoubt/shared-contracts/logs';
import { sql, type Expression, type SqlBool } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import { containsJoined } from '../../core/database/text';
import { shownName } from '../../core/hosts/names';
import { storableTime } from '../../core/time';
import type { Scope } from '../../identity/access/scope';

export const ORIGIN = [
  'entry.id as entity_id',
  'entry.organization_id',
  'entry.agent_id',
  'entry.received_at',
  shownName.as('hostname'),
  sql<string>`(select name from organizations where id = entry.organization_id)`.as(
    'organization_name',
  ),
] as const;

export function entriesMatching(
  scope: Scope,
  { search, agent_id, received_at_start: start, received_at_end: end }: z.output<typeof logFilters>,
  searched: (string | Expression<string>)[],
): Expression<SqlBool> {
  const tests: Expression<SqlBool>[] = [among('entry.organization_id', scope.organizationIds)];
  if (agent_id) tests.push(sql`entry.agent_id = ${agent_id}`);
  if (start) tests.push(sql`received_at >= ${storableTime(start)}`);
  if (end) tests.push(sql`received_at <= ${storableTime(end)}`);
  if (search) tests.push(containsJoined(['agents.hostname', 'agents.name', ...searched], search));
  return sql`${sql.join(tests, sql` and `)}`;
}
