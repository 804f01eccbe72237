import type { DamagedFile, damagedFilesQuery } from '@redoubt/shared-contracts/damage';
import { sql, type RawBuilder } from 'kysely';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { narrowedBySearch } from './host-search';
import { folderOf } from './paths';
import { rowsIn } from './read';
import { stateOf } from './recovery-code';
import { WITH_HOST, type DamageScope, type Filters } from './scope';
import { slicesOf } from './slices';

type FileRow = Omit<DamagedFile, 'folder' | 'received_at'> & { received_at: Date };

async function readFiles(
  services: Services,
  scope: DamageScope,
  slice: RawBuilder<unknown>,
  part = sql``,
): Promise<DamagedFile[]> {
  const rows = await rowsIn(
    services,
    scope,
    sql<FileRow>`
    with page as materialized (select * from ${slice} order by agent_id, path_key ${part}),
    named as materialized (
      select id as alert_id, variant, process_name, script_name, organization_name, hostname
      from (
        select organization_id, agent_id, id, variant, process_name, script_name from alert_groups
        where ${among('organization_id', scope.organizationIds)}
          and id = any(array(select distinct alert_id from page))
      ) as alerts ${WITH_HOST}
    )
    select named.*, organization_id, agent_id, path, new_path, kind, damaged_at, received_at, attribution, drill,
      recovery_code, ${stateOf(sql`recovery_code`)} as recovery
    from page join named using (alert_id) order by agent_id, path_key`,
  );
  return rows.map((row) => ({
    ...row,
    folder: folderOf(row.path),
    received_at: row.received_at.toISOString(),
  }));
}

/** Every file that matches, by host and path, in parts. */
export async function* allFiles(
  services: Services,
  scope: DamageScope,
  filters: Filters,
): AsyncGenerator<DamagedFile[]> {
  const narrowed = await narrowedBySearch(services, scope, filters);
  for await (const slice of slicesOf(services, narrowed, filters))
    yield await readFiles(services, scope, slice);
}

/** A page of the same. The slices before it are only counted. */
export async function listFiles(
  services: Services,
  scope: DamageScope,
  { page, per_page, ...filters }: z.output<typeof damagedFilesQuery>,
): Promise<DamagedFile[]> {
  const files: DamagedFile[] = [];
  let toSkip = (page - 1) * per_page;
  const narrowed = await narrowedBySearch(services, scope, filters);
  for await (const slice of slicesOf(services, narrowed, filters)) {
    const counting = sql<{ count: number }>`select count(*) from ${slice}`;
    const [{ count } = { count: Infinity }] = toSkip ? await rowsIn(services, scope, counting) : [];
    if (count > toSkip) {
      const part = sql`offset ${toSkip} limit ${per_page - files.length}`;
      files.push(...(await readFiles(services, scope, slice, part)));
    }
    if (files.length === per_page) break;
    toSkip = Math.max(toSkip - count, 0);
  }
  return files;
}
