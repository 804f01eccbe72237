/** Goes through the paths of many folders or hosts, in statements of a bounded size. */
import { chunksOf } from '../../core/database/queries';
import { batchesOf } from '../../core/database/short-transactions';

/** How much one statement reads. */
export const PATHS_AT_ONCE = { rows: 25_000, parts: 2000 };

/** The paths of a folder or host after a key. */
export interface Part<Of> {
  of: Of;
  after: string;
}

/** `read` gets a batch, and resolves to what is still to be read of it. */
export async function readInParts<Of extends { size: number }>(
  all: Of[],
  read: (batch: Part<Of>[]) => Promise<Part<Of>[]>,
): Promise<void> {
  let left = all.map((of) => ({ of, after: '' }));
  while (left.length) {
    const unfinished: Part<Of>[] = [];
    for (const parts of batchesOf(left, PATHS_AT_ONCE.rows, ({ of }) => of.size))
      for (const batch of chunksOf(parts, PATHS_AT_ONCE.parts))
        unfinished.push(...(await read(batch)));
    left = unfinished;
  }
}
