/** Adds up anew the files of the folders that match only in part. */
import {
  damageKind,
  type DamagedFolder,
  type RecoveryState,
} from '@redoubt/shared-contracts/damage';
import { sql, type RawBuilder } from 'kysely';
import type { Services } from '../../core/services';
import { greatest, least } from './hits';
import { folderOf } from './paths';
import { rowsIn } from './read';
import { stateOf } from './recovery-code';
import { WITH_HOST, type DamageScope, type Filters, type FolderKey } from './scope';
import { slicesOf } from './slices';

export type FolderRow = Omit<DamagedFolder, 'entity_id' | 'received_at'> & { received_at: Date };

export function idOf({ agent_id, folder }: Pick<FolderRow, 'agent_id' | 'folder'>): string {
  return `${agent_id}:${folder}`;
}

export function presentFolder(row: FolderRow): DamagedFolder {
  return { ...row, entity_id: idOf(row), received_at: row.received_at.toISOString() };
}

/** A folder's files may lie in several slices. */
function combine(one: DamagedFolder, other: DamagedFolder): DamagedFolder {
  const sum = {
    ...one,
    first_damaged_at: least(one.first_damaged_at, other.first_damaged_at),
    last_damaged_at: greatest(one.last_damaged_at, other.last_damaged_at),
    received_at: greatest(one.received_at, other.received_at),
    drill: one.drill && other.drill,
    recovery: {
      files: one.recovery.files + other.recovery.files,
      restorable: one.recovery.restorable + other.recovery.restorable,
      restored: one.recovery.restored + other.recovery.restored,
    },
  };
  for (const count of ['files', ...damageKind.options] as const) sum[count] += other[count];
  return sum;
}

export async function searchFolders(
  services: Services,
  scope: DamageScope,
  filters: Filters,
  folders: FolderKey[],
): Promise<DamagedFolder[]> {
  const byKind = damageKind.options.map(
    (kind) => sql`count(*) filter (where kind = ${sql.lit(kind)}) as ${sql.ref(kind)}`,
  );
  const inState = (state: RecoveryState): RawBuilder<number> =>
    sql`count(*) filter (where ${stateOf(sql`recovery_code`)} = ${sql.lit(state)})`;
  const found = new Map<string, DamagedFolder>();
  for await (const slice of slicesOf(services, scope, filters, folders)) {
    const parts = await rowsIn(
      services,
      scope,
      sql<Omit<FolderRow, 'folder'> & { path: string }>`
      select folders.*, organization_name, hostname from (
        select organization_id, agent_id, min(path) as path, count(*) as files, ${sql.join(byKind)},
          min(damaged_at) as first_damaged_at, max(damaged_at) as last_damaged_at,
          max(received_at) as received_at, bool_and(drill) as drill,
          jsonb_build_object('files', count(*), 'restorable', ${inState('restorable')},
            'restored', ${inState('restored')}) as recovery
        from ${slice} group by organization_id, agent_id, folder_id
      ) as folders ${WITH_HOST}`,
    );
    for (const { path, ...row } of parts) {
      const part = presentFolder({ ...row, folder: folderOf(path) });
      const known = found.get(part.entity_id);
      found.set(part.entity_id, known ? combine(known, part) : part);
    }
  }
  return [...found.values()];
}
