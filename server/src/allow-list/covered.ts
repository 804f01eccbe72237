import { allows, namesParent } from '@redoubt/detection/allow-list';
import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import { variant, type FindingProcess } from '@redoubt/shared-contracts/findings';
import { sql, type RawBuilder } from 'kysely';
import type { Scope } from '../access/scope';
import { groupsMatching, type Queue } from '../alerts/queue';
import type { Queries } from '../database/database';
import { among, chunksOf } from '../database/queries';

/** In how many of the newest alerts a parent's hash is looked up. */
const MAX_ALERTS_SEARCHED = 1000;

/** For a query on `alert_groups`. A group does not keep its process's parents. */
const LATEST_PROCESS = sql<FindingProcess | null>`(
  select data -> 'process' from findings
  where organization_id = alert_groups.organization_id and group_id = alert_groups.id
  order by position desc limit 1
)`;

export function queuesFor(scope: Scope, rule: AllowRule): Queue[] {
  return variant.options
    .filter((each) => (rule.variant ?? each) === each)
    .map((each) => ({ ...scope, variant: each }));
}

/** A finding's process, without what differs from run to run and no rule asks for. */
function matchedFacts(rule: AllowRule): RawBuilder<FindingProcess> {
  const parents = namesParent(rule)
    ? sql`(select coalesce(jsonb_agg(parent - '{pid,start_time,command_line}'::text[]), '[]')
        from jsonb_array_elements(data -> 'process' -> 'parents') as parent)`
    : sql`'[]'::jsonb`;
  return sql`jsonb_set((data -> 'process') - '{pid,start_time}'::text[], '{parents}', ${parents})`;
}

/** The groups that have a finding which the rule allows, and those that have one which it does not. */
async function judgeFindings(
  tx: Queries,
  queue: Queue,
  rule: AllowRule,
  now: Date,
  groups: { id: string; hostname: string }[],
): Promise<Record<'allowed' | 'refused', Set<string>>> {
  const hosts = new Map(groups.map(({ id, hostname }) => [id, hostname]));
  const judged = { allowed: new Set<string>(), refused: new Set<string>() };
  for (const ids of chunksOf([...hosts.keys()])) {
    const processes = await tx
      .selectFrom('findings')
      .distinct()
      .select(['group_id', matchedFacts(rule).as('process')])
      .where(among('organization_id', queue.organizationIds))
      .where(among('group_id', ids))
      .$narrowType<{ group_id: string }>()
      .execute();
    for (const { group_id, process } of processes) {
      const subject = { variant: queue.variant, hostname: hosts.get(group_id) ?? '', process };
      judged[allows(rule, subject, now.getTime()) ? 'allowed' : 'refused'].add(group_id);
    }
  }
  return judged;
}

/**
 * The open groups, newest first, of which the rule allows every finding. One program may have run
 * under several users, parents or command lines, and a group stays open for any that the rule
 * leaves out.
 */
export async function groupsCovered(
  tx: Queries,
  queue: Queue,
  rule: AllowRule,
  now: Date,
  only?: string[],
): Promise<string[]> {
  let open = groupsMatching(tx, queue, { dismissed: false, drill: false });
  if (only) open = open.where(among('id', only));
  const groups = await open
    .select(['id', 'hostname', 'attribution', 'process'])
    .$if(namesParent(rule), (query) => query.select(LATEST_PROCESS.as('latest')))
    .orderBy('serial', 'desc')
    .execute();
  const candidates = groups.filter(({ hostname, attribution, process: own, latest }) => {
    const process = latest ?? { ...own, attribution, parents: [] };
    return allows(rule, { variant: queue.variant, hostname, process }, now.getTime());
  });
  const { refused } = await judgeFindings(tx, queue, rule, now, candidates);
  return candidates.flatMap(({ id }) => (refused.has(id) ? [] : id));
}

/** The groups, newest first, that were judged true positives and of which the rule allows any finding. */
export async function truePositivesHidden(
  tx: Queries,
  queue: Queue,
  rule: AllowRule,
  now: Date,
): Promise<string[]> {
  const groups = await groupsMatching(tx, queue, { verdict: ['true_positive'], drill: false })
    .select(['id', 'hostname'])
    .orderBy('serial', 'desc')
    .execute();
  const { allowed } = await judgeFindings(tx, queue, rule, now, groups);
  return groups.flatMap(({ id }) => (allowed.has(id) ? id : []));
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

/** The same for a parent's hash, which may never have been an alert's own. */
export async function namesOfParent(tx: Queries, hash: string | null): Promise<string[]> {
  if (!hash) return [];
  const { rows } = await sql<{ name: string }>`
    select distinct coalesce(parent ->> 'path', parent ->> 'name', '') as name
    from (select organization_id, id from alert_groups order by serial desc limit ${MAX_ALERTS_SEARCHED}) as alert_groups,
      jsonb_array_elements(${LATEST_PROCESS} -> 'parents') as parent
    where lower(parent ->> 'sha256') = ${hash}`.execute(tx);
  return [...rows.map(({ name }) => name), ...(await namesOfHashes(tx, [hash]))];
}
