import { randomUUID } from 'node:crypto';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { partsOf } from '../../core/overload/size';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';

export type Adopt = (tx: Queries, version: string) => Promise<unknown>;

const MAX_PART_BYTES = 2 ** 20;

/** No release has such a version, so nothing under it is served. Earlier servers stored this prefix too. */
const uploadedAt = (time: Date): string => `staged ${time.toISOString()}`;

/**
 * Stores the files in short statements, since all at once would hold the embedded engine for
 * seconds. `publish` may give them to their release, in its transaction. Otherwise they are removed.
 */
export async function withUploadedFiles<Result>(
  { database, now }: Services,
  files: Row<'remote_files'>[],
  publish: (adopt: Adopt) => Promise<Result>,
): Promise<Result> {
  const db = database.unscoped;
  const temporary = `${uploadedAt(now())} ${randomUUID()}`;
  const leftByCrashes = db
    .deleteFrom('remote_files')
    .where('version', 'like', 'staged %')
    .where('version', '<', uploadedAt(after(now(), -DAY)));
  await leftByCrashes.execute();
  try {
    for (const part of partsOf(files, ({ content }) => content.length, MAX_PART_BYTES)) {
      const rows = part.map((file) => ({ ...file, version: temporary }));
      await db.insertInto('remote_files').values(rows).execute();
    }
    return await publish((tx, version) =>
      tx.updateTable('remote_files').set({ version }).where('version', '=', temporary).execute(),
    );
  } finally {
    await db.deleteFrom('remote_files').where('version', '=', temporary).execute();
  }
}
