/** A runtime's content. It is written and read in parts, so that it is never in memory as a whole. */
import { RUNTIME_LIMITS } from '@redoubt/shared-contracts/runtimes';
import { LRUCache } from 'lru-cache';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { FairSemaphore } from '../../core/fair-semaphore';
import { conflict } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, DAY, MINUTE } from '../../core/time';

export type Storage = Pick<Services, 'database' | 'now'>;

/** The hosts of a rollout download at about the same pace, so they share most reads. */
const recentParts = new LRUCache<string, Uint8Array>({
  max: (16 * 2 ** 20) / RUNTIME_LIMITS.partBytes,
  ttl: MINUTE,
  ttlAutopurge: true,
});
/** Anyone may download, so all downloads together get one connection. */
const reads = new FairSemaphore(1);

export async function storePart(
  { database, now }: Storage,
  id: string,
  number: number,
  content: Uint8Array,
): Promise<void> {
  const stored = await database.unscoped
    .insertInto('runtime_parts')
    .values({ runtime_id: id, number, content, stored_at: now() })
    .onConflict((existing) => existing.doNothing())
    .returning('number')
    .executeTakeFirst();
  if (!stored) throw conflict('part_exists', `Part ${number} of this upload is already stored.`);
}

async function readPart(db: Queries, id: string, number: number): Promise<Uint8Array> {
  const key = `${id} ${number}`;
  const release = await reads.acquire();
  try {
    const cached = recentParts.get(key);
    if (cached) return cached;
    const { content } = await db
      .selectFrom('runtime_parts')
      .select('content')
      .where((eb) => eb.and({ runtime_id: id, number }))
      .executeTakeFirstOrThrow(() =>
        conflict('part_missing', `Part ${number} of the runtime is missing.`),
      );
    recentParts.set(key, content);
    return content;
  } finally {
    release();
  }
}

export async function* readParts(
  db: Queries,
  { id, parts }: Pick<Row<'runtimes'>, 'id' | 'parts'>,
): AsyncGenerator<Uint8Array> {
  for (let number = 1; number <= parts; number++) yield await readPart(db, id, number);
}

export async function deleteParts(db: Queries, id: string): Promise<void> {
  await db.deleteFrom('runtime_parts').where('runtime_id', '=', id).execute();
  for (let number = 1; number <= RUNTIME_LIMITS.parts; number++)
    recentParts.delete(`${id} ${number}`);
}

/** Those of uploads that were broken off. */
export async function removeAbandonedParts({ database, now }: Storage): Promise<void> {
  const db = database.unscoped;
  await db
    .deleteFrom('runtime_parts')
    .where('stored_at', '<', after(now(), -DAY))
    .where('runtime_id', 'not in', db.selectFrom('runtimes').select('id'))
    .execute();
}
