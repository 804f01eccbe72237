import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { foldCase } from '../../../paths';
import type { FileSystem, StoredEntry } from '../../file-system';
import { toRaw, type RawPath } from '../../raw-path';
import { closeHandle, INVALID_HANDLE, systemFunction, wideText } from '../native';
import { FILE_READ_DATA, isLink, openHandle, pathOfHandle, SHARE_READ_WRITE } from './calls';
import { configuredPath } from './configured-path';
import { openToRead } from './read-file';
import { pathArgument, rawFromWide } from './wide-path';

/** Of WIN32_FIND_DATAW. */
const FOUND = { bytes: 592, reparseTag: 36, name: 44, shortName: 564 };

const findFirst = systemFunction<(path: Buffer, found: Buffer) => number>(
  'kernel32.dll',
  'intptr_t FindFirstFileW(void *, void *)',
);
const findClose = systemFunction<(search: number) => number>(
  'kernel32.dll',
  'int FindClose(intptr_t)',
);

export const fileSystem: FileSystem = {
  openToRead: (path) => openToRead(Buffer.from(path).toString('latin1')),

  isReserved: () => false,

  /** While the folder is held open like this, neither it nor any above it can be renamed. */
  inFolderOf(file, act) {
    const folder = dirname(file);
    const handle = openHandle(toRaw(folder), FILE_READ_DATA, SHARE_READ_WRITE, 0);
    try {
      if (foldCase(pathOfHandle(handle) ?? '') !== foldCase(toRaw(folder))) {
        throw Object.assign(new Error(`${folder} is reached through a link`), { code: 'ELOOP' });
      }
      return act(file, fs.statSync(folder));
    } finally {
      closeHandle(handle);
    }
  },

  /** A new file inherits its folder's access list by itself. */
  inheritAccess: () => undefined,

  configuredPath,
  storedEntry,
};

function storedEntry(path: RawPath): StoredEntry | undefined {
  const found = Buffer.alloc(FOUND.bytes);
  const search = findFirst(pathArgument(path), found);
  if (search === INVALID_HANDLE) return undefined;
  findClose(search);
  const name = rawFromWide(wideText(found.subarray(FOUND.name, FOUND.shortName)));
  return {
    // A search ignores a dot at the end of a name, and so may find another file.
    name: path.endsWith('.') ? basename(path) : name,
    isLink: isLink(found.readUInt32LE(0), found.readUInt32LE(FOUND.reparseTag)),
  };
}
