/** The folders with damage, from the sums that are kept for them. */
import { damageKind, type DamagedFolder } from '@redoubt/shared-contracts/damage';
import { sql } from 'kysely';
import type { Services } from '../../core/services';
import { foldersOnPage, type Query } from './folder-order';
import { idOf, presentFolder, type FolderRow } from './folder-search';
import { kindsIn, sumOf } from './matching-folders';
import { rowsIn } from './read';
import { withRecovery } from './recovery';
import {
  alertsOf,
  narrowedTo,
  sumsOfFolders,
  WITH_HOST,
  type DamageScope,
  type Filters,
  type FolderKey,
} from './scope';

async function readWholeFolders(
  services: Services,
  wider: DamageScope,
  filters: Filters,
  folders: FolderKey[],
): Promise<DamagedFolder[]> {
  if (!folders.length) return [];
  const scope = narrowedTo(wider, folders);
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
      from ${sumsOfFolders('damaged_folders', folders)} f join ${alertsOf(scope, filters, folders)} using (group_id)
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
  const shown = await foldersOnPage(services, scope, query);
  const whole = await readWholeFolders(
    services,
    scope,
    query,
    shown.filter(({ read }) => !read),
  );
  const byId = new Map(whole.map((folder) => [folder.entity_id, folder]));
  return shown.flatMap((candidate) => candidate.read ?? byId.get(idOf(candidate)) ?? []);
}
