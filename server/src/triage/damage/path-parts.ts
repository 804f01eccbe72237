/** Goes through the paths of many folders or hosts, in statements of a bounded size. */

/** How much one statement reads. */
export const PATHS_AT_ONCE = { rows: 25_000, parts: 2000 };

/** The paths of a folder or host after a key. */
export interface Part<Of> {
  of: Of;
  after: string;
}

/** Unlike the shared `batchesOf`, it keeps the part that passes the bound: smaller batches make a search a fifth slower. */
function* batchesOf<Of extends { size: number }>(parts: Part<Of>[]): Generator<Part<Of>[]> {
  let [batch, rows]: [Part<Of>[], number] = [[], 0];
  for (const part of parts) {
    batch.push(part);
    rows += part.of.size;
    if (rows < PATHS_AT_ONCE.rows && batch.length < PATHS_AT_ONCE.parts) continue;
    yield batch;
    [batch, rows] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** `read` gets a batch, and resolves to what is still to be read of it. */
export async function readInParts<Of extends { size: number }>(
  all: Of[],
  read: (batch: Part<Of>[]) => Promise<Part<Of>[]>,
): Promise<void> {
  let left = all.map((of) => ({ of, after: '' }));
  while (left.length) {
    const unfinished: Part<Of>[] = [];
    for (const batch of batchesOf(left)) unfinished.push(...(await read(batch)));
    left = unfinished;
  }
}
