/** Finds the folders of one page, and reads the files only of those that could be on it. */
import type { DamagedFolder, damagedFoldersQuery } from '@redoubt/shared-contracts/damage';
import { sql, type RawBuilder } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import { shownName } from '../../core/hosts/names';
import type { Services } from '../../core/services';
import { idOf, searchFolders } from './folder-search';
import { narrowedBySearch } from './host-search';
import { foldersIn } from './matching-folders';
import { searchPaths, type Undecided } from './path-search';
import { rowsIn } from './read';
import { needsFiles, type DamageScope, type FolderKey } from './scope';

export type Query = z.output<typeof damagedFoldersQuery>;

/** So many folders beyond the end of the page are fetched at first. If that is too few, all are. */
export const SPARE = { folders: 8000 };

/** With no match among so many, it is quicker to rule out whole hosts than to go on. */
const MAX_WITHOUT_MATCH = 1000;

interface Listed extends FolderKey {
  folder: string;
  /** The sum of its files, if they had to be read. */
  read?: DamagedFolder;
}

/** A folder with what its place in the list depends on. */
interface Candidate extends Listed, Undecided {
  /** What the list is sorted by, unless that is the folder. */
  value: number;
  /** The same at its best, if only some of the files match. */
  best_value: number;
  /** In the order of the hosts' names. */
  host_place: number;
}

const inMs = (column: string): string =>
  `round(date_part('epoch', ${column}) * 1e6)::bigint / 1000`;

/** A whole folder's value, and the least and the most that any part of the folder can have. */
const VALUES = {
  received_at: {
    whole: inMs('received_at'),
    least: inMs('first_received_at'),
    most: inMs('received_at'),
  },
  files: { whole: 'files', least: '1', most: 'size' },
  hostname: { whole: 'name_place', least: 'name_place', most: 'name_place' },
  folder: { whole: '0', least: '0', most: '0' },
};

/** For a statement that has `folders`. Two hosts of one name differ only in `host_place`. */
function placesIn(scope: DamageScope): RawBuilder<unknown> {
  return sql`select id as agent_id, dense_rank() over (order by ${shownName}) as name_place,
      row_number() over (order by ${shownName}, id) as host_place
    from agents where ${among('organization_id', scope.organizationIds)} and id in (select agent_id from folders)`;
}

function orderBy(column: string, { sort_desc }: Query): RawBuilder<unknown> {
  return sql`order by ${sql.ref(column)} ${sort_desc ? sql`desc` : sql`asc`}, host_place, folder`;
}

/** Where no filter cuts through a folder, the sums give each its place. */
function pageFromSums(services: Services, scope: DamageScope, query: Query): Promise<Listed[]> {
  const { page, per_page, sort_by } = query;
  return rowsIn(
    services,
    scope,
    sql<Listed>`
    with folders as materialized (
      select organization_id, agent_id, folder_id, folder, files, received_at from (${foldersIn(scope, query)}) as sums
    ), places as materialized (${placesIn(scope)})
    select organization_id, agent_id, folder_id, folder from folders join places using (agent_id)
    ${orderBy(sort_by === 'hostname' ? 'name_place' : sort_by, query)}
    limit ${per_page} offset ${(page - 1) * per_page}`,
  );
}

/** Each at the earliest place that it can have, and none after the whole folder that fills the page. */
function candidatesOf(
  services: Services,
  scope: DamageScope,
  query: Query,
  limit: number | null,
): Promise<Candidate[]> {
  const { page, per_page, sort_by, sort_desc } = query;
  const { whole, least, most } = VALUES[sort_by];
  const order = orderBy(sort_by === 'folder' ? 'folder' : 'best_value', query);
  return rowsIn(
    services,
    scope,
    sql<Candidate>`
    with folders as materialized (${foldersIn(scope, query)}), places as materialized (${placesIn(scope)})
    select organization_id, agent_id, folder_id, folder, size, is_found, passes_filters, value, best_value, host_place
    from (
      select *, count(*) filter (where is_whole) over (${order} rows unbounded preceding) - is_whole::int as whole_before
      from (
        select *, ${sql.raw(whole)} as value,
          case when is_whole then ${sql.raw(whole)} else ${sql.raw(sort_desc ? most : least)} end as best_value
        from folders join places using (agent_id) ${order} limit ${limit}
      ) as earliest
    ) as counted where whole_before < ${page * per_page} ${order}`,
  );
}

/** The same order as in the database, where paths are compared by their bytes. */
function compare(one: Candidate, other: Candidate, { sort_by, sort_desc }: Query): number {
  const byPath = (): number => Buffer.compare(Buffer.from(one.folder), Buffer.from(other.folder));
  const byKey = sort_by === 'folder' ? byPath() : one.value - other.value;
  return byKey * (sort_desc ? -1 : 1) || one.host_place - other.host_place || byPath();
}

/** Those that match, each with its true value. */
async function decide(
  services: Services,
  scope: DamageScope,
  query: Query,
  candidates: Candidate[],
): Promise<Candidate[]> {
  const { whole, partly } = await searchPaths(services, scope, query, candidates);
  const found = await searchFolders(services, scope, query, partly);
  const byId = new Map(found.map((folder) => [folder.entity_id, folder]));
  return whole.concat(
    partly.flatMap((candidate) => {
      const read = byId.get(idOf(candidate));
      if (!read) return [];
      const { value } = candidate;
      const values = {
        files: read.files,
        received_at: Date.parse(read.received_at),
        hostname: value,
        folder: value,
      };
      return { ...candidate, read, value: values[query.sort_by] };
    }),
  );
}

/** The list up to the end of the page. It is final if no later candidate could come before that end. */
async function firstOf(
  services: Services,
  scope: DamageScope,
  query: Query,
  candidates: Candidate[],
  maxWithoutMatch = Infinity,
): Promise<{ folders: Candidate[]; isFinal: boolean }> {
  const end = query.page * query.per_page;
  let folders: Candidate[] = [];
  for (let from = 0, count = 2 * end; from < candidates.length; from += count, count *= 4) {
    const batch = candidates.slice(from, from + count);
    folders = folders
      .concat(await decide(services, scope, query, batch))
      .sort((one, other) => compare(one, other, query))
      .slice(0, end);
    const [last, reached] = [folders[end - 1], batch.at(-1) as Candidate];
    if (last && compare(last, { ...reached, value: reached.best_value }, query) <= 0)
      return { folders, isFinal: true };
    if (!folders.length && from + count > maxWithoutMatch) break;
  }
  return { folders, isFinal: false };
}

export async function foldersOnPage(
  services: Services,
  scope: DamageScope,
  query: Query,
): Promise<Listed[]> {
  if (!needsFiles(query)) return pageFromSums(services, scope, query);

  const { page, per_page } = query;
  const [start, end] = [(page - 1) * per_page, page * per_page];
  const limit = end + SPARE.folders;
  const earliest = await candidatesOf(services, scope, query, limit);
  const isCut = earliest.length === limit;
  let first = await firstOf(services, scope, query, earliest, isCut ? MAX_WITHOUT_MATCH : Infinity);
  if (isCut && !first.isFinal) {
    const narrowed = await narrowedBySearch(services, scope, query);
    first = await firstOf(
      services,
      scope,
      query,
      await candidatesOf(services, narrowed, query, null),
    );
  }
  return first.folders.slice(start);
}
