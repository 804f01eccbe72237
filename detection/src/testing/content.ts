import { createCipheriv, createHash } from 'node:crypto';
import { profileContent, sampleRanges } from '../content/profile';

/** Bytes that no test can tell from random, and the same for the same seed. */
export function noise(length: number, seed = 0): Buffer {
  const key = createHash('sha256').update(String(seed)).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

export function profile(content: Buffer | string) {
  const bytes = Buffer.from(content);
  const samples = sampleRanges(bytes.length).map(({ position, length }) =>
    bytes.subarray(position, position + length),
  );
  return profileContent(bytes.length, samples);
}
