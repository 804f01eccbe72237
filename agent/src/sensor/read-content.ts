import { brotliDecompressSync, constants as zlib } from 'node:zlib';
import { profileContent, sampleRanges } from '@redoubt/detection';
import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import { errorCode } from '../failure';
import type { FileSystem, ReadableFile } from '../platform/file-system';
import { toBytes, type RawPath } from '../platform/raw-path';

const blocks: Buffer[] = [];

/** Profiles what was a regular file a moment ago. A link or a pipe may have taken its place since. */
export function readContent(fileSystem: FileSystem, path: RawPath): ContentProfile | undefined {
  const file = fileSystem.openToRead(toBytes(path));
  if (!file) return undefined;
  const samples = readSamples(file);
  // Truncated while being read.
  if (!samples[0]?.length) return profileContent(0, []);

  const profile = profileContent(
    file.size,
    samples.filter(({ length }) => length > 0),
  );
  const unexplained = profile.random && profile.type === 'data';
  const isBrotli = unexplained && path.endsWith('.br') && startsAsBrotli(samples[0]);
  return isBrotli ? { ...profile, type: 'brotli', random: false } : profile;
}

function readSamples(file: ReadableFile): Buffer[] {
  try {
    return sampleRanges(file.size).map(({ position, length }, index) => {
      if ((blocks[index]?.length ?? -1) < length) blocks[index] = Buffer.allocUnsafeSlow(length);
      const block = blocks[index]!;
      return block.subarray(0, file.read(block.subarray(0, length), position));
    });
  } finally {
    file.close();
  }
}

/** Brotli is the one common compressor without a header, so only unpacking can recognise it. */
function startsAsBrotli(head: Buffer): boolean {
  try {
    const options = { finishFlush: zlib.BROTLI_OPERATION_FLUSH, maxOutputLength: 1024 * 1024 };
    brotliDecompressSync(head, options);
    return true;
  } catch (error) {
    return errorCode(error) === 'ERR_BUFFER_TOO_LARGE';
  }
}
