/** Finds from the sums which folders match whole, and which have to be read file by file. */
import { damageKind, type DamageKind } from '@redoubt/shared-contracts/damage';
import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { among } from '../../core/database/queries';
import { storable } from '../../core/database/text';
import { storableTime } from '../../core/time';
import { pathHas, type Undecided } from './path-search';
import { folderIdOf } from './paths';
import { stateOf } from './recovery-code';
import { sumsIn } from './recovery-sums';
import {
  alertsOf,
  allOf,
  FILE_COUNT,
  isWithinDates,
  needsFiles,
  rowsOf,
  type DamageScope,
  type Filters,
} from './scope';
import { isNamedBy } from './slices';

/** Tests on the group of a folder's sums. */
interface Match {
  /** False only if none of its files matches. */
  some: RawBuilder<SqlBool>;
  /** True only if all of them do. */
  all: RawBuilder<SqlBool>;
}

/** Of the rows in a group, those that no other row of the list overrides. */
export function sumOf(kinds: DamageKind[]): RawBuilder<number> {
  const columns = kinds.length ? kinds.map((kind) => sql.ref(kind)) : [sql`0`];
  return sql`coalesce(sum(${sql.join(columns, sql` + `)}) filter (where overridden_by & classes = 0), 0)`;
}

export function kindsIn({ kind }: Filters): DamageKind[] {
  return damageKind.options.filter((each) => !kind?.length || kind.includes(each));
}

function byDates(filters: Filters): Match | undefined {
  const { received_at_start: start, received_at_end: end } = filters;
  if (!start && !end) return undefined;
  return {
    some: sql`bool_or(${isWithinDates(filters)})`,
    all: sql`bool_and(${allOf([
      start && sql`first_received_at >= ${storableTime(start)}`,
      end && sql`received_at <= ${storableTime(end)}`,
    ])})`,
  };
}

/** Every path begins with its folder, unless that is `/`, which also stands for none. */
function isFound(scope: DamageScope, filters: Filters): RawBuilder<SqlBool> {
  if (!filters.search) return sql`true`;
  const inScope = among('organization_id', scope.organizationIds);
  return sql`(f.agent_id in (select id from agents where ${inScope} and ${isNamedBy(filters)})
    or min(folder) <> '/' and ${pathHas(sql`min(folder)`, filters.search)})`;
}

/**
 * A query for the folders that may match, each an `Undecided` with `is_whole`. Where that holds, its `files`
 * and `received_at` are those of the list. With `byFile`, a folder that also has other kinds of damage
 * than those asked for is not whole.
 */
export function foldersIn(
  scope: DamageScope,
  filters: Filters,
  byFile = needsFiles(filters),
): RawBuilder<unknown> {
  const { agent_id, folder, kind, recovery } = filters;
  const files = sumOf(kindsIn(filters));
  const dates = byDates(filters);
  // Where the dates leave out some of a file's hits, its kind and recovery need not be those of the sums.
  const unlessCut = (test: RawBuilder<unknown>): RawBuilder<SqlBool> =>
    sql`(${test} or not ${dates?.all ?? sql`true`})`;
  const matches: Match[] = dates ? [dates] : [];
  if (kind?.length) {
    const all = byFile ? sql<SqlBool>`${files} = ${sumOf(damageKind.options)}` : sql<SqlBool>`true`;
    matches.push({ some: unlessCut(sql`${files} > 0`), all });
  }
  let withStates = sql``;
  if (recovery?.length) {
    const isWanted = sql`${stateOf(sql`code`)} = any(${recovery})`;
    withStates = sql`join (
      select agent_id, folder_id, bool_or(${isWanted}) as has_some, bool_and(${isWanted}) as has_only
      from ${sumsIn(scope, filters)} group by agent_id, folder_id
      ${dates ? sql`` : sql`having bool_or(${isWanted})`}
    ) as states using (agent_id, folder_id)`;
    matches.push({ some: unlessCut(sql`bool_or(has_some)`), all: sql`bool_and(has_only)` });
  }
  const folders = sql`select f.organization_id, f.agent_id, folder_id, min(folder) as folder, ${files} as files,
      sum(${FILE_COUNT}) as size,
      min(first_received_at) as first_received_at, max(received_at) as received_at,
      ${isFound(scope, filters)} as is_found, ${allOf(matches.map(({ all }) => all))} as passes_filters
    from ${rowsOf('damaged_folders', scope.hosts)} f ${withStates} join ${alertsOf(scope, filters)} using (group_id)
    where ${allOf([
      among('f.organization_id', scope.organizationIds),
      agent_id && sql`f.agent_id = ${agent_id}`,
      folder !== undefined && sql`folder_id = ${folderIdOf(storable(folder))}`,
    ])}
    group by f.organization_id, f.agent_id, folder_id having ${allOf(matches.map(({ some }) => some))}`;
  return sql`select *, is_found and passes_filters as is_whole from (${folders}) as folders`;
}

export type CountedFolder = Undecided & { files: number };

/** For a statement that has those as `folders`. */
export const UNDECIDED = sql<CountedFolder[]>`(select coalesce(json_agg(folder), '[]') from (
  select organization_id, agent_id, folder_id, files, size, is_found, passes_filters
  from folders where not is_whole) as folder)`;
