import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode } from '../../failure';
import type { FileSystem, ReadableFile } from '../file-system';
import { hasWriteLease } from './leases';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY, O_NOATIME } = fs.constants;
const IS_ROOT = process.getuid?.() === 0;
/** Clean-up jobs go by the time of the last read. Only root may always leave that as it is. */
const READ_FLAGS = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | (IS_ROOT ? O_NOATIME : 0);

function openDescriptor(path: string | Buffer): number {
  try {
    return fs.openSync(path, READ_FLAGS);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') throw error;
    return fs.openSync(path, READ_FLAGS & ~O_NOATIME);
  }
}

export const fileSystem: FileSystem = {
  openToRead(path) {
    const descriptor = openDescriptor(path);
    let file: ReadableFile | undefined;
    try {
      const stats = fs.fstatSync(descriptor);
      if (!stats.isFile()) return undefined;
      file = {
        size: stats.size,
        read: (buffer, position) => fs.readSync(descriptor, buffer, 0, buffer.length, position),
        close: () => fs.closeSync(descriptor),
      };
      return file;
    } finally {
      if (!file) fs.closeSync(descriptor);
    }
  },

  isReserved: ({ ino }) => hasWriteLease(ino),

  /** The folder is held open, checked, and reached only through that descriptor. */
  inFolderOf(file, act) {
    const folder = dirname(file);
    const descriptor = fs.openSync(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    try {
      const held = `/proc/self/fd/${descriptor}`;
      if (fs.readlinkSync(held) !== folder) {
        throw Object.assign(new Error(`${folder} is reached through a link`), { code: 'ELOOP' });
      }
      return act(`${held}/${basename(file)}`, fs.fstatSync(descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
  },

  inheritAccess(descriptor, folder) {
    fs.fchmodSync(descriptor, folder.mode & 0o666);
    if (IS_ROOT) fs.fchownSync(descriptor, folder.uid, folder.gid);
  },
};
