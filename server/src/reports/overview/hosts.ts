/** Counts hosts by their protection and by their problems, in one pass over the fleet. */
import type { ProtectionCounts } from '@redoubt/shared-contracts/protection';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { shownName } from '../../core/hosts/names';
import { IS_WINDOWS } from '../../fleet/agent-queries/abilities';
import { conditionsAt } from '../../fleet/agent-queries/filters';
import { protectionAt } from '../../fleet/agent-queries/protection';
import { variantOf, type Survey } from './task';

/** Each but `dark` is a value of the `condition` filter of the agents' list. */
const CONDITIONS = [
  'failed_drill',
  'lost_coverage',
  'cannot_stop',
  'cannot_keep',
  'outdated',
] as const;

export type Problem = 'dark' | (typeof CONDITIONS)[number];

export interface AffectedHosts {
  total: number;
  /** How many of them run Windows. */
  windows: number;
  /** The name of one of them. */
  example: string;
  /** Only in the survey's detailed organizations. */
  ids: string[];
}

export interface HostCounts {
  hosts: ProtectionCounts;
  problems: Map<Problem, AffectedHosts>;
}

function addTo(problems: HostCounts['problems'], problem: Problem, more: AffectedHosts): void {
  const known = problems.get(problem);
  problems.set(problem, {
    total: more.total + (known?.total ?? 0),
    windows: more.windows + (known?.windows ?? 0),
    example: known && known.example < more.example ? known.example : more.example,
    ids: more.ids.concat(known?.ids ?? []),
  });
}

/** By organization. */
export async function countHosts(
  tx: Queries,
  { organizations, ids, detailedIds, variant, now }: Survey,
  offeredVersion: string,
): Promise<Map<string, HostCounts>> {
  const byWiper = [...organizations.values()]
    .filter((organization) => variantOf(organization, variant) === 'wiper')
    .map(({ entity_id }) => entity_id);
  const state = sql<keyof ProtectionCounts>`case
    when organization_id in (select unnest(${byWiper}::uuid[])) then ${protectionAt('wiper', now)}
    else ${protectionAt('ransomware', now)} end`;
  const tests = conditionsAt(now, offeredVersion);
  const bits = CONDITIONS.map(
    (name, index) => sql`case when ${tests[name]} then ${sql.lit(1 << index)} else 0 end`,
  );

  const groups = await tx
    .selectFrom('agents')
    .select(['organization_id', state.as('state')])
    .select(sql<number>`${sql.join(bits, sql` + `)}`.as('conditions'))
    .select([
      sql<number>`count(*)`.as('total'),
      sql<number>`count(*) filter (where ${IS_WINDOWS})`.as('windows'),
      sql<string>`min(${shownName} collate "C")`.as('example'),
      sql<string[]>`coalesce(array_agg(id::text) filter (
        where organization_id in (select unnest(${detailedIds}::uuid[]))), '{}')`.as('ids'),
    ])
    .where(among('organization_id', ids))
    .where('revoked_at', 'is', null)
    .where('same_host_as', 'is', null)
    .groupBy(sql`1, 2, 3`)
    .execute();

  const counts = new Map<string, HostCounts>(
    ids.map((id) => [
      id,
      { hosts: { protected: 0, alert_only: 0, monitor_only: 0, dark: 0 }, problems: new Map() },
    ]),
  );
  for (const group of groups) {
    const { hosts, problems } = counts.get(group.organization_id) as HostCounts;
    hosts[group.state] += group.total;
    if (group.state === 'dark') addTo(problems, 'dark', group);
    for (const [index, condition] of CONDITIONS.entries())
      if (group.conditions & (1 << index)) addTo(problems, condition, group);
  }
  return counts;
}
