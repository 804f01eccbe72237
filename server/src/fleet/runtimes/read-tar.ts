import type { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { extract, type Header } from 'tar-stream';

export type Visit = (
  entry: Pick<Header, 'name' | 'type' | 'size'>,
  content: AsyncIterable<Buffer>,
) => Promise<void>;

/**
 * Goes through the whole tar that the streams give when piped in their order, so that damage
 * anywhere in it is noticed. What `visit` does not read is skipped.
 */
export async function readTar(streams: [Readable, ...Transform[]], visit: Visit): Promise<void> {
  const entries = extract();
  async function visitAll(): Promise<void> {
    for await (const entry of entries) {
      // The pipeline reports the same error.
      entry.on('error', () => undefined);
      await visit(entry.header, entry as AsyncIterable<Buffer>);
      entry.resume();
    }
  }
  // The visitor's error comes first, as the pipeline then only says that it was closed early.
  for (const outcome of await Promise.allSettled([visitAll(), pipeline([...streams, entries])]))
    if (outcome.status === 'rejected') throw outcome.reason;
}
