/** The folders with damage, from the sums that are kept for them. */
import {
  damageKind,
  type DamagedFolder,
  type damagedFoldersQuery,
  type DamageTotals,
} from '@redoubt/shared-contracts/damage';
import { sql } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import { shownName } from '../../core/hosts/names';
import type { Services } from '../../core/services';
import { presentFolder, searchFolders, type FolderRow } from './folder-search';
import { foldersIn, kindsIn, PARTLY_MATCHING, sumOf } from './matching-folders';
import { rowsIn } from './read';
import { withRecovery } from './recovery';
import { alertsOf, narrowedTo, WITH_HOST, type DamageScope, type Filters } from './scope';
import type { FolderKey } from './slices';

type Query = z.output<typeof damagedFoldersQuery>;

/** A folder with what its place in the list depends on. */
interface Candidate extends FolderKey, Pick<FolderRow, 'folder' | 'files' | 'received_at'> {
  is_whole: boolean;
  /** In the order of the hosts' names. Two hosts of one name differ only in `host_place`. */
  name_place: number;
  host_place: number;
}

const SORT_KEYS = {
  received_at: 'received_at',
  hostname: 'name_place',
  folder: 'folder',
  files: 'files',
} as const;

const idOf = ({ agent_id, folder }: Candidate): string => `${agent_id}:${folder}`;

/** The whole folders up to the end of the page, and all that match in part. */
function candidatesOf(services: Services, scope: DamageScope, query: Query): Promise<Candidate[]> {
  const { page, per_page, sort_by, sort_desc } = query;
  return rowsIn(
    services,
    scope,
    sql<Candidate>`
    with folders as materialized (${foldersIn(scope, query)}), places as materialized (
      select id as agent_id, dense_rank() over (order by ${shownName}) as name_place,
        row_number() over (order by ${shownName}, id) as host_place
      from agents where ${among('organization_id', scope.organizationIds)} and id in (select agent_id from folders)
    )
    (select * from folders join places using (agent_id) where is_whole
      order by ${sql.ref(SORT_KEYS[sort_by])} ${sort_desc ? sql`desc` : sql`asc`}, host_place, folder
      limit ${page * per_page})
    union all
    select * from folders join places using (agent_id) where not is_whole`,
  );
}

/** The same order as in the database, where paths are compared by their bytes. */
function inOrder(candidates: Candidate[], { sort_by, sort_desc }: Query): Candidate[] {
  const key = SORT_KEYS[sort_by];
  const byPath = (one: Candidate, other: Candidate): number =>
    Buffer.compare(Buffer.from(one.folder), Buffer.from(other.folder));
  const byKey = (one: Candidate, other: Candidate): number =>
    key === 'folder' ? byPath(one, other) : Number(one[key]) - Number(other[key]);
  return candidates.toSorted(
    (one, other) =>
      byKey(one, other) * (sort_desc ? -1 : 1) ||
      one.host_place - other.host_place ||
      byPath(one, other),
  );
}

async function readWholeFolders(
  services: Services,
  wider: DamageScope,
  filters: Filters,
  folders: Candidate[],
): Promise<DamagedFolder[]> {
  if (!folders.length) return [];
  const scope = narrowedTo(wider, folders);
  const [hosts, ids] = [folders.map((f) => f.agent_id), folders.map((f) => f.folder_id)];
  const kinds = kindsIn(filters);
  const byKind = damageKind.options.map(
    (kind) => sql`${sumOf(kinds.filter((each) => each === kind))} as ${sql.ref(kind)}`,
  );
  const rows = await rowsIn(
    services,
    scope,
    sql<Omit<FolderRow, 'recovery'>>`
    select sums.*, organization_name, hostname from (
      select f.organization_id, f.agent_id, folder, ${sumOf(kinds)} as files, ${sql.join(byKind)},
        min(first_damaged_at) as first_damaged_at, max(last_damaged_at) as last_damaged_at,
        max(received_at) as received_at, bool_and(drill) as drill
      from damaged_folders f join ${alertsOf(scope, filters, hosts)} using (group_id)
      where ${among('f.organization_id', scope.organizationIds)} and ${among('f.agent_id', hosts)}
        and (f.agent_id, folder_id) in (select * from unnest(${hosts}::uuid[], ${ids}::uuid[]))
      group by f.organization_id, f.agent_id, folder
    ) as sums ${WITH_HOST}`,
  );
  return (await withRecovery(services, scope, filters, rows)).map(presentFolder);
}

export async function listFolders(
  services: Services,
  scope: DamageScope,
  query: Query,
): Promise<DamagedFolder[]> {
  const { page, per_page } = query;
  const candidates = await candidatesOf(services, scope, query);
  const partly = candidates.filter(({ is_whole }) => !is_whole);
  const found = await searchFolders(services, scope, query, partly);
  const byId = new Map(found.map((folder) => [folder.entity_id, folder]));
  const matching = candidates.flatMap((candidate) => {
    if (candidate.is_whole) return candidate;
    const read = byId.get(idOf(candidate));
    return read ? { ...candidate, files: read.files, received_at: new Date(read.received_at) } : [];
  });

  const shown = inOrder(matching, query).slice((page - 1) * per_page, page * per_page);
  const whole = shown.filter(({ is_whole }) => is_whole);
  for (const folder of await readWholeFolders(services, scope, query, whole))
    byId.set(folder.entity_id, folder);
  return shown.flatMap((candidate) => byId.get(idOf(candidate)) ?? []);
}

export async function totalsOf(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): Promise<DamageTotals> {
  type Whole = Omit<DamageTotals, 'hosts'> & { hosts: string[]; partly: FolderKey[] };
  const [row] = await rowsIn(
    services,
    scope,
    sql<Whole>`
    with folders as materialized (${foldersIn(scope, filters)})
    select coalesce(sum(folders), 0)::bigint as total, coalesce(sum(files), 0)::bigint as files,
      coalesce(json_agg(agent_id), '[]') as hosts, ${PARTLY_MATCHING} as partly
    from (
      select agent_id, count(*) as folders, sum(files) as files from folders where is_whole group by agent_id
    ) as hosts`,
  );
  const whole = row as Whole;
  const found = await searchFolders(services, scope, filters, whole.partly);
  return {
    total: whole.total + found.length,
    files: found.reduce((sum, { files }) => sum + files, whole.files),
    hosts: new Set([...whole.hosts, ...found.map(({ agent_id }) => agent_id)]).size,
  };
}
