/** Counts hosts by their protection and by their problems, in one pass over the fleet. */
import type { ProtectionCounts } from '@redoubt/shared-contracts/protection';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among, preferHashing } from '../../core/database/queries';
import { shownName } from '../../core/hosts/names';
import { IS_WINDOWS } from '../../fleet/agent-queries/abilities';
import { conditionsAt } from '../../fleet/agent-queries/filters';
import { protectionAt } from '../../fleet/agent-queries/protection';
import { variantOf, type Survey } from './task';

const CONDITIONS = ['failed_drill', 'lost_coverage', 'cannot_stop', 'cannot_keep'] as const;

/** Each but `dark` is a value of the `condition` filter of the agents' list. */
export type Problem = 'dark' | 'outdated' | (typeof CONDITIONS)[number];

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
    when ${among('organization_id', byWiper)} then ${protectionAt('wiper', now)}
    else ${protectionAt('ransomware', now)} end`;
  const tests = conditionsAt(now, offeredVersion);
  const bits = CONDITIONS.map(
    (name, index) => sql`case when ${tests[name]} then ${sql.lit(1 << index)} else 0 end`,
  );

  await preferHashing(tx);
  const groups = await tx
    .selectFrom('agents')
    .select(['organization_id', state.as('state')])
    .select(sql<number>`${sql.join(bits, sql` + `)}`.as('conditions'))
    // Reading a version's numbers is slow, so it is done once for the hosts that share it.
    .select(tests.outdated.as('outdated'))
    .select([
      sql<number>`count(*)`.as('total'),
      sql<number>`count(*) filter (where ${IS_WINDOWS})`.as('windows'),
      sql<string>`min(${shownName} collate "C")`.as('example'),
      sql<string[] | null>`array_agg(id::text) filter (
        where ${among('organization_id', detailedIds)})`.as('ids'),
    ])
    .where(among('organization_id', ids))
    .where('revoked_at', 'is', null)
    .where('same_host_as', 'is', null)
    .groupBy(sql`1, 2, 3, version, source, revoked_at`)
    .execute();

  const counts = new Map<string, HostCounts>(
    ids.map((id) => [
      id,
      { hosts: { protected: 0, alert_only: 0, monitor_only: 0, dark: 0 }, problems: new Map() },
    ]),
  );
  for (const { organization_id, state, conditions, outdated, ...group } of groups) {
    const { hosts, problems } = counts.get(organization_id) as HostCounts;
    const affected = { ...group, ids: group.ids ?? [] };
    hosts[state] += group.total;
    if (state === 'dark') addTo(problems, 'dark', affected);
    for (const [index, condition] of CONDITIONS.entries())
      if (conditions & (1 << index)) addTo(problems, condition, affected);
    if (outdated) addTo(problems, 'outdated', affected);
  }
  return counts;
}
