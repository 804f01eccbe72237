/** The rows of published releases. */
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { notFound } from '../../core/http/api-error';

export function findRelease(
  db: Queries,
  name: string,
  version: string,
): Promise<Row<'remote_releases'> | undefined> {
  const releases = db.selectFrom('remote_releases').selectAll();
  return releases.where((eb) => eb.and({ name, version })).executeTakeFirst();
}

export async function requireRelease(
  db: Queries,
  name: string,
  version: string,
): Promise<Row<'remote_releases'>> {
  const release = await findRelease(db, name, version);
  if (!release) throw notFound(`The release ${name} ${version}`);
  return release;
}

/** Records the published version, if any, that rolling back from this one returns to. */
export async function setReplaced(
  tx: Queries,
  { name, version }: { name: string; version: string },
  replaces: string | null,
): Promise<void> {
  if (replaces === version) return;
  const releases = tx.updateTable('remote_releases').set({ replaces });
  await releases.where((eb) => eb.and({ name, version })).execute();
}
