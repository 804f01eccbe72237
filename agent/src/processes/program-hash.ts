import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { isOnNetwork } from '../platform/processes';

const MAX_HASHED_BYTES = 256 * 1024 * 1024;
const MAX_CACHED_HASHES = 500;

const cache = new Map<string, string>();

/** An answer is cached within its `scope`. */
export function programHash(file: string, scope = ''): string | undefined {
  if (isOnNetwork(file)) return undefined;
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(descriptor);
    const { dev, ino, size, ctimeMs } = stats;
    if (!stats.isFile() || size > MAX_HASHED_BYTES) return undefined;
    const version = `${dev}:${ino}:${size}:${ctimeMs}:${scope}`;
    if (cache.size >= MAX_CACHED_HASHES) cache.clear();
    if (!cache.has(version)) cache.set(version, hashOf(descriptor));
    return cache.get(version);
  } finally {
    fs.closeSync(descriptor);
  }
}

function hashOf(descriptor: number): string {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(1024 * 1024);
  for (let read; (read = fs.readSync(descriptor, block)) > 0;) {
    hash.update(block.subarray(0, read));
  }
  return hash.digest('hex');
}
