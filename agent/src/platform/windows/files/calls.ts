/** The calls on files that several parts share. */
import { plainWindowsPath } from '@redoubt/shared-contracts/windows';
import type { RawPath } from '../../raw-path';
import { CURRENT_PROCESS, INVALID_HANDLE, lastError, systemFunction } from '../native';
import { pathArgument, rawFromWide } from './wide-path';

export const FILE_READ_DATA = 0x1;
export const FILE_READ_ATTRIBUTES = 0x80;
export const SHARE_READ_WRITE = 0x3;
export const SHARE_ALL = 0x7;
export const FLAG_OPEN_REPARSE_POINT = 0x0020_0000;
export const FLAG_OVERLAPPED = 0x4000_0000;
export const OVERLAPPED_BYTES = 32;
const FLAG_BACKUP_SEMANTICS = 0x0200_0000;
const OPEN_EXISTING = 3;
const DUPLICATE_SAME_ACCESS = 2;
const ATTRIBUTE_REPARSE_POINT = 0x400;
const TAG_NAME_SURROGATE = 0x2000_0000;

/** Windows' error numbers, under the names that Node gives them. */
const ERROR_CODES: Record<number, string> = {
  1: 'ENOTSUP',
  2: 'ENOENT',
  3: 'ENOENT',
  5: 'EACCES',
  8: 'ENOMEM',
  21: 'ENODEV',
  32: 'EBUSY',
  33: 'EBUSY',
  50: 'ENOTSUP',
  87: 'EINVAL',
  123: 'ENOENT',
  267: 'ENOTDIR',
  303: 'ENOENT',
  1921: 'ELOOP',
};

/** With a `code`, as Node's own calls throw it. */
export function windowsError(number = lastError()): Error {
  return Object.assign(new Error(`Windows error ${number}`), { code: ERROR_CODES[number] });
}

export const errorOfStatus = systemFunction<(status: number) => number>(
  'ntdll.dll',
  'uint32_t RtlNtStatusToDosError(uint32_t)',
);

export const cancelIo = systemFunction<(handle: number, overlapped: Buffer) => number>(
  'kernel32.dll',
  'int CancelIoEx(intptr_t, void *)',
);

const createFile = systemFunction<(...args: (Buffer | number | null)[]) => number>(
  'kernel32.dll',
  'intptr_t CreateFileW(void *, uint32_t, uint32_t, void *, uint32_t, uint32_t, intptr_t)',
);

/** Opens a file or a folder that exists. */
export function openHandle(path: RawPath, access: number, sharing: number, flags: number): number {
  const allFlags = flags | FLAG_BACKUP_SEMANTICS;
  const handle = createFile(pathArgument(path), access, sharing, null, OPEN_EXISTING, allFlags, 0);
  if (handle === INVALID_HANDLE) throw windowsError();
  return handle;
}

const duplicateHandle = systemFunction<(...args: (Buffer | number)[]) => number>(
  'kernel32.dll',
  'int DuplicateHandle(intptr_t, intptr_t, intptr_t, void *, uint32_t, int, uint32_t)',
);

/** This process's own copy of a handle of `owner`, by default with the same access. */
export function duplicate(owner: number, handle: number, access?: number): number | undefined {
  const copy = Buffer.alloc(8);
  const options = access === undefined ? DUPLICATE_SAME_ACCESS : 0;
  return duplicateHandle(owner, handle, CURRENT_PROCESS, copy, access ?? 0, 0, options)
    ? copy.readUInt32LE()
    : undefined;
}

const getFinalPath = systemFunction<(...args: (Buffer | number)[]) => number>(
  'kernel32.dll',
  'uint32_t GetFinalPathNameByHandleW(intptr_t, void *, uint32_t, uint32_t)',
);
const finalPath = Buffer.alloc(2 * 32_768);

export function pathOfHandle(handle: number): RawPath | undefined {
  const length = getFinalPath(handle, finalPath, finalPath.length / 2, 0);
  if (length === 0 || length >= finalPath.length / 2) return undefined;
  return rawFromWide(plainWindowsPath(finalPath.toString('utf16le', 0, 2 * length)));
}

/** Other reparse points, such as those of compressed and synchronised files, lead nowhere else. Wine's links have no tag. */
export function isLink(attributes: number, reparseTag: number): boolean {
  if (!(attributes & ATTRIBUTE_REPARSE_POINT)) return false;
  return reparseTag === 0 || (reparseTag & TAG_NAME_SURROGATE) !== 0;
}
