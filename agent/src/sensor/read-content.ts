import fs from 'node:fs';
import { brotliDecompressSync, constants as zlib } from 'node:zlib';
import { profileContent, sampleRanges } from '@redoubt/detection';
import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import { errorCode } from '../failure';
import { toBytes, type RawPath } from './raw-path';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY, O_NOATIME } = fs.constants;
/** Clean-up jobs go by the time of the last read. Only root may always leave that as it is. */
const FLAGS =
  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | (process.getuid?.() === 0 ? O_NOATIME : 0);

const blocks: Buffer[] = [];

/**
 * Profiles what was a regular file a moment ago. The flags and the second look keep it harmless if
 * a link or a pipe has taken its place since.
 */
export function readContent(path: RawPath): ContentProfile | undefined {
  const descriptor = openToRead(toBytes(path));
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    const samples = sampleRanges(stats.size).map(({ position, length }, index) => {
      if ((blocks[index]?.length ?? -1) < length) blocks[index] = Buffer.allocUnsafeSlow(length);
      const block = blocks[index]!;
      return block.subarray(0, fs.readSync(descriptor, block, 0, length, position));
    });
    // Truncated while being read.
    if (!samples[0]?.length) return profileContent(0, []);

    const profile = profileContent(
      stats.size,
      samples.filter(({ length }) => length > 0),
    );
    const unexplained = profile.random && profile.type === 'data';
    const isBrotli = unexplained && path.endsWith('.br') && startsAsBrotli(samples[0]);
    return isBrotli ? { ...profile, type: 'brotli', random: false } : profile;
  } finally {
    fs.closeSync(descriptor);
  }
}

export function openToRead(path: Buffer): number {
  try {
    return fs.openSync(path, FLAGS);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') throw error;
    return fs.openSync(path, FLAGS & ~O_NOATIME);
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
