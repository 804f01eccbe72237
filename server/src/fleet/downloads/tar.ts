import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { constants, createGzip, gzip } from 'node:zlib';
import { pack, type Pack } from 'tar-stream';

const CHUNK = 1024 * 1024;
/** Two empty blocks end a tar. */
const END_BYTES = 1024;

/** A fixed time, so that every server process makes the same bytes. At zero, tar would warn of it. */
const MODIFIED = new Date(Date.UTC(2000, 0));

export interface TarEntry {
  name: string;
  /** The file to take the content from. */
  source: string;
  executable?: boolean;
}

async function fill(archive: Pack, entries: TarEntry[]): Promise<void> {
  for (const { name, source, executable } of entries) {
    const { size } = await stat(source);
    const entry = archive.entry({ name, size, mode: executable ? 0o755 : 0o644, mtime: MODIFIED });
    await pipeline(createReadStream(source, { highWaterMark: CHUNK }), entry);
  }
  archive.finalize();
}

export async function tarGz(entries: TarEntry[]): Promise<Buffer> {
  const archive = pack();
  // Someone is waiting: the default level takes three times as long, to save a tenth.
  const compressed = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK });
  const [content] = await Promise.all([
    buffer(compressed),
    pipeline(archive, compressed),
    fill(archive, entries),
  ]);
  return content;
}

/** Without its end, so that another gzipped tar which follows it continues it. For small files. */
export async function openTarGz(entries: TarEntry[]): Promise<Buffer> {
  const archive = pack();
  const [tar] = await Promise.all([buffer(archive), fill(archive, entries)]);
  return promisify(gzip)(tar.subarray(0, -END_BYTES));
}
