/**
 * Tells a checkout from other writes in a working copy. It reads the stores itself: running their
 * tools would run whatever a user has configured there, with the agent's rights.
 */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { FileSystem } from '../platform/file-system';
import { toBytes, type RawPath } from '../platform/raw-path';
import type { Baseline } from './baseline';

/** Hashing more would delay the inspection of the next file. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_PACKS = 100;
/** An older lock was left behind by a crash. */
const MAX_LOCK_AGE_MS = 10 * 60_000;
/** Subversion notes its work just before it does it. */
const SUBVERSION_LEAD_MS = 1000;
const SHA1_BYTES = 20;
/** A pack's index starts with 8 bytes and 256 running counts, one for each first byte of a hash. */
const PACK_HASHES_START = 8 + 256 * 4;

type Check = (fileSystem: FileSystem, store: RawPath, path: RawPath, file: Baseline) => boolean;

/** Almost any history holds an empty file, so there the tool must also have been running. */
const STORES: Record<string, Check> = {
  '.git': (fileSystem, link, path, { size, modifiedMs }) => {
    const store = linkTarget(fileSystem, link, /^gitdir: (.*)/) ?? link;
    if (size === 0 && !wasRunning(store, 'index.lock', 'index', modifiedMs)) return false;
    const shared = linkTarget(fileSystem, join(store, 'commondir'), /(.*)/) ?? store;
    return holdsObject(
      fileSystem,
      join(shared, 'objects'),
      sha1(fileSystem, `blob ${size}\0`, path, size),
    );
  },
  '.svn': (fileSystem, store, path, { size, modifiedMs }) => {
    if (size === 0) return modifiedAt(store, 'wc.db') >= modifiedMs - SUBVERSION_LEAD_MS;
    const hash = sha1(fileSystem, '', path, size).toString('hex');
    return modifiedAt(store, 'pristine', hash.slice(0, 2), `${hash}.svn-base`) > 0;
  },
  // Its history cannot be looked up by content.
  '.hg': (_fileSystem, store, _path, { modifiedMs }) =>
    wasRunning(store, 'wlock', 'dirstate', modifiedMs),
};

export function isCheckedOut(fileSystem: FileSystem, path: RawPath, file: Baseline): boolean {
  if (file.size > MAX_FILE_BYTES) return false;
  try {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      const store = Object.entries(STORES).find(([name]) => modifiedAt(folder, name) > 0);
      if (store) return store[1](fileSystem, join(folder, store[0]), path, file);
    }
  } catch {
    // A store that cannot be read proves no checkout.
  }
  return false;
}

/** The lock is checked first, since the state is saved before the lock is given up. */
function wasRunning(store: RawPath, lock: string, state: string, writtenMs: number): boolean {
  return (
    writtenMs - modifiedAt(store, lock) < MAX_LOCK_AGE_MS || modifiedAt(store, state) >= writtenMs
  );
}

function holdsObject(fileSystem: FileSystem, objects: RawPath, hash: Buffer): boolean {
  const name = hash.toString('hex');
  if (modifiedAt(objects, name.slice(0, 2), name.slice(2)) > 0) return true;
  const indexes = fs
    .readdirSync(toBytes(join(objects, 'pack')))
    .filter((each) => each.endsWith('.idx'));
  return indexes.slice(0, MAX_PACKS).some((each) => {
    const index = join(objects, 'pack', each);
    const counts = read(fileSystem, index, 4 + 4 * hash[0]!, 8);
    const [from, to] = [hash[0] ? counts.readUInt32BE(0) : 0, counts.readUInt32BE(4)];
    return read(
      fileSystem,
      index,
      PACK_HASHES_START + from * SHA1_BYTES,
      (to - from) * SHA1_BYTES,
    ).includes(hash);
  });
}

/** Linked working copies and submodules have a file that says where their store is. */
function linkTarget(fileSystem: FileSystem, link: RawPath, pattern: RegExp): RawPath | undefined {
  if (!fs.lstatSync(toBytes(link), { throwIfNoEntry: false })?.isFile()) return undefined;
  const target = pattern.exec(read(fileSystem, link, 0, 4096).toString('latin1'))?.[1];
  return target && resolve(dirname(link), target);
}

function sha1(fileSystem: FileSystem, prefix: string, path: RawPath, size: number): Buffer {
  return createHash('sha1')
    .update(prefix)
    .update(read(fileSystem, path, 0, size))
    .digest();
}

/** 0 for what is not there. */
function modifiedAt(...parts: RawPath[]): number {
  return fs.lstatSync(toBytes(join(...parts)), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function read(fileSystem: FileSystem, path: RawPath, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.min(length, MAX_FILE_BYTES));
  const file = fileSystem.openToRead(toBytes(path));
  try {
    return buffer.subarray(0, file?.read(buffer, position) ?? 0);
  } finally {
    file?.close();
  }
}
