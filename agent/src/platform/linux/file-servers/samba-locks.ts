/**
 * Samba's processes share TDB files, and each locks a part of one for microseconds at a time. A
 * session that is suspended at such a moment makes other clients' sessions wait until it is resumed.
 */
import fs from 'node:fs';
import { attempt } from '../../../failure';
import { blockFor } from '../../block-for';
import { descriptorsOf, readProc } from '../proc';
import { innerId } from './samba';

const MAX_TRIES = 25;
const RETRY_MS = 0.2;
const MAX_MUTEX_BYTES = 4 * 1024 * 1024;
/** Where a TDB file's header gives the size of the area that holds its mutexes. */
const MUTEX_SIZE_AT = 64;
/** A lock on any byte but the fifth, which every process holds to show that the file is in use. */
const FILE_LOCK = /^lock:.* (?!4 4$)\d+ \w+$/m;
const OWNER_BITS = 0x3fffffff;

function readStart(file: string, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    fs.readSync(descriptor, buffer, 0, length, 0);
    return buffer;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A robust mutex starts on a multiple of eight bytes, with its owner's id. */
function holdsMutex(file: string, id: number): boolean {
  const size = readStart(file, MUTEX_SIZE_AT + 4).readUInt32LE(MUTEX_SIZE_AT);
  if (size > MAX_MUTEX_BYTES) return false;
  const area = readStart(file, size);
  const low = Buffer.from([id & 0xff, (id >> 8) & 0xff, (id >> 16) & 0xff]);
  for (let at = area.indexOf(low); at >= 0; at = area.indexOf(low, at + 1))
    if (at % 8 === 0 && (area.readUInt32LE(at) & OWNER_BITS) === id) return true;
  return false;
}

export function holdsSharedLock(pid: number): boolean {
  const id = innerId(pid) ?? pid;
  return [...descriptorsOf(pid)].some(
    ([number, path]) =>
      path?.endsWith('.tdb') &&
      (FILE_LOCK.test(readProc(pid, `fdinfo/${number}`) ?? '') ||
        attempt(() => holdsMutex(`/proc/${pid}/fd/${number}`, id))),
  );
}

/** For a session that has just been sent SIGSTOP. It stays suspended whether or not this succeeds. */
export function moveOutOfLocks(pid: number): void {
  for (let tries = 0; tries < MAX_TRIES && holdsSharedLock(pid); tries++) {
    process.kill(pid, 'SIGCONT');
    blockFor(RETRY_MS);
    process.kill(pid, 'SIGSTOP');
  }
}
