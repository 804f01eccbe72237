/** Writes ustar with no times or owners, so that every server process makes the same bytes. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';

const BLOCK = 512;
const CHUNK = 1024 * 1024;

export interface TarEntry {
  name: string;
  /** The file to take the content from. */
  source: string;
  executable?: boolean;
}

function headerOf({ name, executable }: TarEntry, size: number): Buffer {
  if (Buffer.byteLength(name) > 100) throw new Error(`${name} is too long a name for the archive`);
  const header = Buffer.alloc(BLOCK);
  const writeNumber = (value: number, offset: number, digits: number): number =>
    header.write(`${value.toString(8).padStart(digits, '0')}\0`, offset);
  header.write(name, 0);
  writeNumber(executable ? 0o755 : 0o644, 100, 7);
  for (const owner of [108, 116]) writeNumber(0, owner, 7);
  writeNumber(size, 124, 11);
  // The time of change. At zero, tar would warn of it.
  writeNumber(Date.UTC(2000, 0) / 1000, 136, 11);
  // The checksum counts its own place as spaces. The digit after it marks a plain file.
  header.write('        0', 148);
  header.write('ustar\x0000', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  writeNumber(checksum, 148, 6);
  return header;
}

export async function* tar(entries: TarEntry[]): AsyncGenerator<Buffer> {
  for (const entry of entries) {
    const { size } = await stat(entry.source);
    yield headerOf(entry, size);
    yield* createReadStream(entry.source, { highWaterMark: CHUNK });
    yield Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}
