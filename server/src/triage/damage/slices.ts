/** Reads the damaged files a few thousand at a time, by host and path, and releases the database connection in between. */
import { pastedEntry } from '@redoubt/shared-contracts/agent-settings';
import { damageKind } from '@redoubt/shared-contracts/damage';
import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import { contains, json, storable } from '../../core/database/text';
import type { Services } from '../../core/services';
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
} from './scope';

export const SLICE = { rows: 5000, hosts: 500 };

/** Each file is compared with its host's list of folders, so a host with more than this is read whole. */
export const MAX_LISTED_FOLDERS = 100;

export type FolderKey = Record<'organization_id' | 'agent_id' | 'folder_id', string>;

/** A host's files from one key through another, or through its last. */
interface Range {
  organization_id: string;
  agent_id: string;
  /** Only those of these folders. */
  folder_ids?: string[] | null;
  /** The search finds its name, and so all its files. */
  is_named: boolean;
  from_key: string;
  through_key?: string;
}

/** 19 digits to put before a text, so that the largest such text is the latest hit's. */
const RANK_PREFIX = sql`lpad(last_rank::text, 19, '0') collate "C"`;
/** One letter to put before a text, so that the least such text is that of the hit which decides the recovery. */
const URGENCY_PREFIX = sql`chr(64 + recovery_overridden_by) collate "C"`;
export const PATH = sql`coalesce(long_path, path_key)`;

/** `offset 0` and `limit` keep it a look-up for each range, whatever the planner believes of the table's size. */
function hitsIn(
  ranges: Range[],
  { folder }: Filters,
  end: RawBuilder<unknown>,
): RawBuilder<unknown> {
  return sql`select place, is_named, hit.* from (
      select *, coalesce(through_key, ${LAST_KEY}) as last_key
      from rows from (json_to_recordset(${json(ranges)}::text::json) as (
        organization_id uuid, agent_id uuid, folder_ids uuid[], is_named boolean, from_key text, through_key text
      )) with ordinality as range (organization, agent, folders, is_named, from_key, through_key, place)
      order by place offset 0
    ) as range cross join lateral (
      select * from damaged_files where ${allOf([
        sql`organization_id = organization and agent_id = agent and path_key between from_key and last_key`,
        sql`(range.folders is null or folder_id = any(range.folders))`,
        folder !== undefined && sql`folder_id = ${folderIdOf(storable(folder))}`,
      ])} ${end}
    ) as hit`;
}

/** One row for each file in these ranges that matches. Finding its last hit by rank spares a sort for each. */
function filesIn(ranges: Range[], whole: DamageScope, filters: Filters): RawBuilder<unknown> {
  const scope = narrowedTo(whole, ranges);
  const { kind, recovery } = filters;
  const search = filters.search && pastedEntry(filters.search);
  const hosts = ranges.map(({ agent_id }) => agent_id);
  return sql`(select * from (
      select organization_id, agent_id, path_key, folder_id, min(${PATH}) as path,
        (${damageKind.options}::text[])[(max(kind_rank * 4 + kind) & 3) + 1] as kind,
        min(damaged_at) as damaged_at, max(received_at) as received_at, bool_and(drill) as drill,
        case when bool_or(is_certain) then 'certain' else 'probable' end as attribution,
        substr(max(${RANK_PREFIX} || group_id), 20)::uuid as alert_id,
        nullif(substr(max(${RANK_PREFIX} || coalesce(new_path, '')), 20), '') as new_path,
        substr(min(${URGENCY_PREFIX} || ${recoveryCode(scope)}), 2) as recovery_code,
        max(kept_until) as kept_until
      from (${hitsIn(ranges, filters, sql`offset 0`)} offset 0) as hits
      join ${alertsOf(scope, filters, hosts)} using (organization_id, agent_id, group_id)
      ${withRecoveryFacts(scope, hosts)}
      where ${allOf([
        isWithinDates(filters),
        search && sql`(is_named or ${contains([sql`${PATH} collate "default"`], search)})`,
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
    ? sql`select organization_id, agent_id,
          case when count(*) <= ${MAX_LISTED_FOLDERS} then json_agg(folder_id) end as folder_ids
        from json_to_recordset(${json(folders)}::text::json) as folder (organization_id uuid, agent_id uuid, folder_id uuid)
        group by organization_id, agent_id`
    : sql`select distinct organization_id, agent_id from ${alertsOf(scope, filters)}`;
  return rowsIn(
    services,
    scope,
    sql<Range>`select wanted.*, coalesce(${isNamedBy(filters)}, false) as is_named, '' as from_key
      from (${wanted}) as wanted join agents on (agents.organization_id, id) = (wanted.organization_id, agent_id)
      order by id`,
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
    const ranges = left.slice(0, SLICE.hosts);
    const [last] = await rowsIn(
      services,
      scope,
      sql<{ place: number; path_key: string }>`select place, path_key
        from (${hitsIn(ranges, filters, sql`order by path_key limit ${SLICE.rows}`)}) as hits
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
