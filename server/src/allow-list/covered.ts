import { allows } from '@redoubt/detection/allow-list';
import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import { variant, type FindingProcess } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Scope } from '../access/scope';
import { groupsMatching, type Queue } from '../alerts/queue';
import type { Queries } from '../database/database';
import { among, chunksOf } from '../database/queries';

export function queuesFor(scope: Scope, rule: AllowRule): Queue[] {
  return variant.options
    .filter((each) => (rule.variant ?? each) === each)
    .map((each) => ({ ...scope, variant: each }));
}

/**
 * The open groups, newest first, of which the rule allows every finding. One program may have run
 * under several users or command lines, and a group stays open for any that the rule leaves out.
 */
export async function groupsCovered(
  tx: Queries,
  queue: Queue,
  rule: AllowRule,
  now: Date,
  only?: string[],
): Promise<string[]> {
  const isAllowed = (hostname: string, process: FindingProcess): boolean =>
    allows(rule, { variant: queue.variant, hostname, process }, now.getTime());
  let open = groupsMatching(tx, queue, { dismissed: false, drill: false });
  if (only) open = open.where(among('id', only));
  const groups = await open
    .select(['id', 'hostname', 'attribution', 'process'])
    .orderBy('serial', 'desc')
    .execute();
  const covered = new Map(
    groups
      .filter(({ hostname, attribution, process }) =>
        isAllowed(hostname, { ...process, attribution, parents: [] }),
      )
      .map(({ id, hostname }) => [id, hostname]),
  );

  for (const ids of chunksOf([...covered.keys()])) {
    const processes = await tx
      .selectFrom('findings')
      .distinct()
      .select([
        'group_id',
        sql<FindingProcess>`(data -> 'process') - '{pid,start_time,parents}'::text[]`.as('process'),
      ])
      .where(among('organization_id', queue.organizationIds))
      .where(among('group_id', ids))
      .$narrowType<{ group_id: string }>()
      .execute();
    for (const { group_id, process } of processes) {
      if (!isAllowed(covered.get(group_id) ?? '', process)) covered.delete(group_id);
    }
  }
  return [...covered.keys()];
}

/** What programs with these hashes were called in any alert of the transaction's scope. */
export async function namesOfHashes(tx: Queries, hashes: string[] | undefined): Promise<string[]> {
  if (!hashes) return [];
  const rows = await tx
    .selectFrom('alert_groups')
    .distinct()
    .select('process_name')
    .where(sql`lower(process ->> 'sha256')`, 'in', hashes)
    .limit(100)
    .execute();
  return rows.map((row) => row.process_name);
}
