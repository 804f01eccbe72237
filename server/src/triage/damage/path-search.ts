/** Reads only the paths of folders, to find those in which a search matches every file, some or none. */
import { pastedEntry } from '@redoubt/shared-contracts/agent-settings';
import { sql, type Expression, type SqlBool } from 'kysely';
import { containsJoined } from '../../core/database/text';
import type { Services } from '../../core/services';
import { PATHS_AT_ONCE, readInParts, type Part } from './path-parts';
import { rowsIn } from './read';
import { narrowedTo, type DamageScope, type Filters, type FolderKey } from './scope';

export const PATH = sql`coalesce(long_path, path_key)`;

/** The only letters outside ASCII whose lower case is inside it: the dotted capital I and the Kelvin sign. */
const CAPITALS = { i: '\u0130', k: '\u212a' };

/** In any letter case. The collation "C", which paths have, folds only ASCII, and does so several times faster. */
export function pathHas(path: Expression<unknown>, search: string): Expression<SqlBool> {
  const text = pastedEntry(search);
  if (/\P{ASCII}/u.test(text)) return containsJoined([sql`${path} collate "default"`], text);
  const wanted = text.toLowerCase();
  let folded = sql`lower(${path})`;
  for (const [letter, capital] of Object.entries(CAPITALS))
    if (wanted.includes(letter)) folded = sql`replace(${folded}, ${capital}, ${letter})`;
  return sql`strpos(${folded}, ${wanted}) > 0`;
}

/** What the sums say of a folder that may match. */
export interface Undecided extends FolderKey {
  /** Its rows under the alerts that count. It has no more files than that. */
  size: number;
  /** There is no search, or it finds the name of the folder or of its host. */
  is_found: boolean;
  /** All its files pass the other filters. */
  passes_filters: boolean;
}

interface Matches {
  place: number;
  some_match: boolean;
  all_match: boolean;
  /** Null unless there may be more. */
  last_key: string | null;
}

/** Leaves out the parts that were read to their end without a match. */
function matchesIn(
  services: Services,
  scope: DamageScope,
  search: string,
  parts: Part<Undecided>[],
): Promise<Matches[]> {
  const folders = parts.map(({ of }) => of);
  return rowsIn(
    services,
    narrowedTo(scope, folders),
    sql<Matches>`select place, found.* from unnest(
        ${folders.map((each) => each.agent_id)}::uuid[], ${folders.map((each) => each.folder_id)}::uuid[],
        ${parts.map((each) => each.after)}::text[]
      ) with ordinality as part (agent, folder, after_key, place)
      cross join lateral (
        select bool_or(is_match) as some_match, bool_and(is_match) as all_match,
          case when count(*) = ${PATHS_AT_ONCE.rows} then max(path_key) end as last_key
        from (
          select path_key, ${pathHas(PATH, search)} as is_match from damaged_files
          where folder_id = folder and agent_id = agent and path_key > after_key
          order by path_key limit ${PATHS_AT_ONCE.rows}
        ) as paths
      ) as found where some_match or last_key is not null`,
  );
}

/** Drops the folders without a match. The sums of the `whole` ones hold for the list, and the others have to be read. */
export async function searchPaths<Folder extends Undecided>(
  services: Services,
  scope: DamageScope,
  { search = '' }: Filters,
  folders: Folder[],
): Promise<Record<'whole' | 'partly', Folder[]>> {
  const [withMatch, withOther] = [new Set<Undecided>(), new Set<Undecided>()];
  const notFound = folders.filter((each) => !each.is_found);
  await readInParts(notFound, async (batch) => {
    const rows = await matchesIn(services, scope, search, batch);
    const byPlace = new Map(rows.map((row) => [row.place - 1, row]));
    return batch.flatMap(({ of: folder }, place) => {
      const { some_match, all_match, last_key } = byPlace.get(place) ?? {};
      if (some_match) withMatch.add(folder);
      if (!all_match) withOther.add(folder);
      const isMixed = withMatch.has(folder) && withOther.has(folder);
      return last_key && !isMixed ? { of: folder, after: last_key } : [];
    });
  });
  const matching = folders.filter((each) => each.is_found || withMatch.has(each));
  const isWhole = (folder: Folder): boolean => folder.passes_filters && !withOther.has(folder);
  return { whole: matching.filter(isWhole), partly: matching.filter((each) => !isWhole(each)) };
}
