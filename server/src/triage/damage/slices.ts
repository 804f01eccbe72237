/** Reads the damaged files a few thousand at a time, by host and path, and releases the database connection in between. */
import { damageKind } from '@redoubt/shared-contracts/damage';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import { among } from '../../core/database/queries';
import { contains, json, storable } from '../../core/database/text';
import type { Services } from '../../core/services';
import { PATH, pathHas } from './path-search';
import { folderIdOf, keyAfter, LAST_KEY } from './paths';
import { rowsIn } from './read';
import { recoveryCode, stateOf, withRecoveryFacts } from './recovery-code';
import {
  alertsOf,
  allOf,
  isWithinDates,
  narrowedTo,
  type DamageScope,
  type Filters,
  type FolderKey,
  type HostKey,
} from './scope';

export const SLICE = { rows: 5000, ranges: 1000 };

/** The files of a host, or of one of its folders, from one key through another, or through the last. */
interface Range extends HostKey {
  folder_id?: string;
  /** The search finds its name, and so all its files. */
  is_named: boolean;
  from_key: string;
  through_key?: string;
}

/** 19 digits to put before a text, so that the largest such text is the latest hit's. */
const RANK_PREFIX = sql`lpad(last_rank::text, 19, '0') collate "C"`;
/** One letter to put before a text, so that the least such text is that of the hit which decides the recovery. */
const URGENCY_PREFIX = sql`chr(64 + recovery_overridden_by) collate "C"`;

/** `offset 0` and `limit` keep it a look-up for each range, whatever the planner believes of the table's size. */
function hitsIn(ranges: Range[], end: RawBuilder<unknown>): RawBuilder<unknown> {
  // Without the organization, the index by folder is the only one that fits.
  const isOwn = ranges[0]?.folder_id
    ? sql`folder_id = folder`
    : sql`organization_id = organization`;
  return sql`select place, is_named, hit.* from (
      select *, coalesce(through_key, ${LAST_KEY}) as last_key
      from rows from (json_to_recordset(${json(ranges)}::text::json) as (
        organization_id uuid, agent_id uuid, folder_id uuid, is_named boolean, from_key text, through_key text
      )) with ordinality as range (organization, agent, folder, is_named, from_key, through_key, place)
      order by place offset 0
    ) as range cross join lateral (
      select * from damaged_files
      where ${isOwn} and agent_id = agent and path_key between from_key and last_key ${end}
    ) as hit`;
}

/** One row for each file in these ranges that matches. Finding its last hit by rank spares a sort for each. */
function filesIn(ranges: Range[], whole: DamageScope, filters: Filters): RawBuilder<unknown> {
  const scope = narrowedTo(whole, ranges);
  const { kind, recovery, search } = filters;
  return sql`(select * from (
      select organization_id, agent_id, path_key, folder_id, min(${PATH}) as path,
        (${damageKind.options}::text[])[(max(kind_rank * 4 + kind) & 3) + 1] as kind,
        min(damaged_at) as damaged_at, max(received_at) as received_at, bool_and(drill) as drill,
        case when bool_or(is_certain) then 'certain' else 'probable' end as attribution,
        substr(max(${RANK_PREFIX} || group_id), 20)::uuid as alert_id,
        nullif(substr(max(${RANK_PREFIX} || coalesce(new_path, '')), 20), '') as new_path,
        substr(min(${URGENCY_PREFIX} || ${recoveryCode(scope)}), 2) as recovery_code,
        max(kept_until) as kept_until
      from (${hitsIn(ranges, sql`offset 0`)} offset 0) as hits
      join ${alertsOf(scope, filters, ranges)} using (organization_id, agent_id, group_id)
      ${withRecoveryFacts(scope, { hosts: ranges })}
      where ${allOf([
        isWithinDates(filters),
        search && sql`(is_named or ${pathHas(PATH, search)})`,
      ])}
      group by organization_id, agent_id, path_key, folder_id
    ) as merged where ${allOf([
      kind?.length && sql`kind = any(${kind})`,
      recovery?.length && sql`${stateOf(sql`recovery_code`)} = any(${recovery})`,
    ])}) as files`;
}

/** For a query on `agents`. */
export function isNamedBy({ search }: Filters): Expression<SqlBool> {
  return search ? contains(['name', 'hostname'], search) : sql`false`;
}

async function rangesOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
  folders?: FolderKey[],
): Promise<Range[]> {
  if (folders?.length === 0) return [];
  const wanted = folders
    ? sql`select unnest(${folders.map(({ agent_id }) => agent_id)}::uuid[])`
    : sql`select agent_id from ${alertsOf(scope, filters)}`;
  const hosts = await rowsIn(
    services,
    scope,
    sql<Range>`select organization_id, id as agent_id, coalesce(${isNamedBy(filters)}, false) as is_named, '' as from_key
      from agents where ${among('organization_id', scope.organizationIds)} and id in (${wanted}) order by id`,
  );
  if (!folders) {
    const { folder } = filters;
    const folder_id = folder === undefined ? folder : folderIdOf(storable(folder));
    return hosts.map((host) => ({ ...host, folder_id }));
  }
  // A host's folders stay together, so that its alerts are read for few slices.
  const byHost = new Map(hosts.map((host) => [host.agent_id, { host, ids: [] as string[] }]));
  for (const { agent_id, folder_id } of folders) byHost.get(agent_id)?.ids.push(folder_id);
  return [...byHost.values()].flatMap(({ host, ids }) =>
    ids.map((folder_id) => ({ ...host, folder_id })),
  );
}

/**
 * Each is a table of files, to be read before the next is asked for. They are those of all folders, or
 * only of these, which come from `foldersIn`.
 */
export async function* slicesOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
  folders?: FolderKey[],
): AsyncGenerator<RawBuilder<unknown>> {
  let left = await rangesOf(services, scope, filters, folders);
  while (left.length) {
    const ranges = left.slice(0, SLICE.ranges);
    const [last] = await rowsIn(
      services,
      scope,
      sql<{ place: number; path_key: string }>`select place, path_key
        from (${hitsIn(ranges, sql`order by path_key limit ${SLICE.rows}`)}) as hits
        order by place, path_key offset ${SLICE.rows - 1} limit 1`,
    );
    const cut = last && ranges[last.place - 1];
    if (cut) {
      const whole = ranges.slice(0, last.place - 1);
      yield filesIn([...whole, { ...cut, through_key: last.path_key }], scope, filters);
      left = [{ ...cut, from_key: keyAfter(last.path_key) }, ...left.slice(last.place)];
    } else {
      yield filesIn(ranges, scope, filters);
      left = left.slice(ranges.length);
    }
  }
}
