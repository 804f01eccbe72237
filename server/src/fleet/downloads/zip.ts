import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import AdmZip from 'adm-zip';
import { readTar } from '../runtimes/read-tar';
import type { TarEntry } from './tar';

/** A zip holds local time, so this gives the same bytes in every time zone. */
const MODIFIED = new Date(2000, 0);

/** The files, and what a stored runtime holds, which is a gzipped tar. */
export async function zipWithRuntime(
  entries: TarEntry[],
  runtime: AsyncIterable<Uint8Array>,
): Promise<Buffer> {
  const zip = new AdmZip();
  function add(name: string, content: Buffer): void {
    zip.addFile(name, content).header.time = MODIFIED;
  }
  for (const { name, source } of entries) add(name, await readFile(source));
  const stored = Readable.from(runtime, { objectMode: false });
  await readTar([stored, createGunzip()], async ({ name, size = 0 }, chunks) => {
    // Filled in place, so that Node is in memory once.
    const content = Buffer.alloc(size);
    let filled = 0;
    for await (const chunk of chunks) filled += chunk.copy(content, filled);
    add(name, content);
  });
  return zip.toBufferPromise();
}
