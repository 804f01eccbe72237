/**
 * Reads files without getting in their users' way. Sharing everything is not enough: a program that
 * opens a file exclusively fails while anyone else has it open for reading.
 */
import { errorCode } from '../../../failure';
import { FileLocked, type ReadableFile } from '../../file-system';
import { isOnNetwork } from '../../processes';
import type { RawPath } from '../../raw-path';
import { createEvent } from '../events';
import {
  closeHandle,
  CURRENT_PROCESS,
  kernel32,
  koffi,
  lastError,
  systemFunction,
  type PlainCall,
} from '../native';
import {
  cancelIo,
  duplicate,
  errorOfStatus,
  FILE_READ_ATTRIBUTES,
  FILE_READ_DATA,
  FLAG_OPEN_REPARSE_POINT,
  FLAG_OVERLAPPED,
  isLink,
  openHandle,
  OVERLAPPED_BYTES,
  SHARE_ALL,
  windowsError,
} from './calls';

const ATTRIBUTE_DIRECTORY = 0x10;
const ATTRIBUTE_REPARSE_POINT = 0x400;
/** Offline, recall on open, and recall on data access: reading would download the file. */
const ATTRIBUTES_NOT_LOCAL = 0x1000 | 0x4_0000 | 0x40_0000;
const FILE_STANDARD_INFO = 1;
const FILE_ATTRIBUTE_TAG_INFO = 9;

const FILE_OPEN = 1;
const FILE_NON_DIRECTORY_FILE = 0x40;
const FILE_OPEN_REQUIRING_OPLOCK = 0x1_0000;
const FILE_OPEN_REPARSE_POINT = 0x20_0000;
const FILE_OPEN_NO_RECALL = 0x40_0000;
const FIRST_FAILURE = 0x8000_0000;
const STATUS_CANNOT_BREAK_OPLOCK = 0xc000_0909;
const STATUS_OPLOCK_NOT_GRANTED = 0xc000_00e2;
const STATUS_INVALID_PARAMETER = 0xc000_000d;
const STATUS_NOT_SUPPORTED = 0xc000_00bb;

const FSCTL_REQUEST_OPLOCK = 0x9_0240;
/** Version 1, 12 bytes long, caching of reads and of the handle, as a request. */
const OPLOCK_REQUEST = Buffer.from([1, 0, 12, 0, 3, 0, 0, 0, 1, 0, 0, 0]);
const OPLOCK_ANSWER_BYTES = 24;
const ERROR_HANDLE_EOF = 38;
const ERROR_OPLOCK_NOT_GRANTED = 300;
const ERROR_CANNOT_GRANT_REQUESTED_OPLOCK = 801;
const ERROR_IO_PENDING = 997;

const getInformation = kernel32(
  'int GetFileInformationByHandleEx(intptr_t, int, void *, uint32_t)',
);
const readFile = kernel32('int ReadFile(intptr_t, void *, uint32_t, void *, void *)');
const getResult = kernel32('int GetOverlappedResult(intptr_t, void *, void *, int)');
const control = kernel32(
  'int DeviceIoControl(intptr_t, uint32_t, void *, uint32_t, void *, uint32_t, void *, void *)',
);
const ntCreateFile = systemFunction<PlainCall>(
  'ntdll.dll',
  'uint32_t NtCreateFile(void *, uint32_t, void *, void *, void *, uint32_t, uint32_t, uint32_t, uint32_t, void *, uint32_t)',
);

interface Reader {
  handle: number;
  close(): void;
}

/** Takes a handle that may only read attributes, and so has no part in sharing. */
type Reopen = (handle: number, options: number) => Reader;

export function openToRead(path: RawPath, reopen?: Reopen): ReadableFile | undefined {
  const open = reopen ?? quietest(isOnNetwork(path) ? shared : withOplock);
  const flags = FLAG_OPEN_REPARSE_POINT | FLAG_OVERLAPPED;
  const handle = asLocked(() => openHandle(path, FILE_READ_ATTRIBUTES, SHARE_ALL, flags));
  try {
    const facts = information(handle, FILE_ATTRIBUTE_TAG_INFO, 8);
    const [attributes, tag] = [facts.readUInt32LE(0), facts.readUInt32LE(4)];
    if (isLink(attributes, tag) || attributes & (ATTRIBUTE_DIRECTORY | ATTRIBUTES_NOT_LOCAL))
      return undefined;
    const size = Number(information(handle, FILE_STANDARD_INFO, 24).readBigInt64LE(8));
    // The content behind a reparse point comes from its filter driver, which this option bypasses.
    const options = attributes & ATTRIBUTE_REPARSE_POINT ? 0 : FILE_OPEN_REPARSE_POINT;
    const reader = asLocked(() => open(handle, options));
    return {
      size,
      read: (buffer, position) => asLocked(() => readAt(reader.handle, buffer, position)),
      close: () => reader.close(),
    };
  } finally {
    closeHandle(handle);
  }
}

/** Wine has no oplocks, but lets a copy of the handle read. Windows refuses such a copy. */
function quietest(otherwise: Reopen): Reopen {
  return (handle, options) => {
    const copy = duplicate(CURRENT_PROCESS, handle, FILE_READ_DATA);
    return copy === undefined ? otherwise(handle, options) : readerOf(copy);
  };
}

/** Programs get no oplocks on a share. */
function shared(original: number, options: number): Reader {
  const { status, handle } = openAgain(original, options);
  if (status >= FIRST_FAILURE) throw windowsError(errorOfStatus(status));
  return readerOf(handle);
}

function readerOf(handle: number): Reader {
  return { handle, close: () => closeHandle(handle) };
}

/**
 * An open that conflicts with the holder of an oplock waits until that has closed, and does not fail.
 * On a file system without oplocks the file is only shared.
 */
export function withOplock(original: number, options: number): Reader {
  const { status, handle } = openAgain(original, options | FILE_OPEN_REQUIRING_OPLOCK);
  if (status === STATUS_INVALID_PARAMETER || status === STATUS_NOT_SUPPORTED)
    return shared(original, options);
  if (status === STATUS_CANNOT_BREAK_OPLOCK || status === STATUS_OPLOCK_NOT_GRANTED)
    throw new FileLocked();
  if (status >= FIRST_FAILURE) throw windowsError(errorOfStatus(status));

  const request = newRequest('oplock');
  const answer = Buffer.alloc(OPLOCK_ANSWER_BYTES);
  const buffers = [OPLOCK_REQUEST, OPLOCK_REQUEST.length, answer, answer.length];
  const error = control(handle, FSCTL_REQUEST_OPLOCK, ...buffers, null, request) ? 0 : lastError();
  const close = (): void => {
    if (error === ERROR_IO_PENDING) {
      // Windows writes to the request and the answer until it has ended.
      cancelIo(handle, request);
      getResult(handle, request, Buffer.alloc(4), 1);
      answer.fill(0);
    }
    closeHandle(handle);
  };
  if (error !== ERROR_OPLOCK_NOT_GRANTED && error !== ERROR_CANNOT_GRANT_REQUESTED_OPLOCK)
    return { handle, close };
  close();
  throw new FileLocked();
}

/** An empty name. Opened relative to a handle, it is that very file, whatever has taken its path. */
const NO_NAME = Buffer.alloc(16);

function openAgain(original: number, options: number): { status: number; handle: number } {
  const object = Buffer.alloc(48);
  object.writeUInt32LE(object.length, 0);
  object.writeBigInt64LE(BigInt(original), 8);
  object.writeBigUInt64LE(koffi.address(NO_NAME), 16);
  const opened = Buffer.alloc(8);
  const status = ntCreateFile(
    opened,
    FILE_READ_DATA | FILE_READ_ATTRIBUTES,
    object,
    Buffer.alloc(16),
    null,
    0,
    SHARE_ALL,
    FILE_OPEN,
    options | FILE_NON_DIRECTORY_FILE | FILE_OPEN_NO_RECALL,
    null,
    0,
  );
  return { status, handle: opened.readUInt32LE() };
}

function readAt(handle: number, buffer: Buffer, position: number): number {
  if (buffer.length === 0) return 0;
  const request = newRequest('read');
  request.writeBigUInt64LE(BigInt(position), 16);
  const count = Buffer.alloc(4);
  let error = readFile(handle, buffer, buffer.length, count, request) ? 0 : lastError();
  if (error === ERROR_IO_PENDING) error = getResult(handle, request, count, 1) ? 0 : lastError();
  if (error === ERROR_HANDLE_EOF) return 0;
  if (error) throw windowsError(error);
  return count.readUInt32LE();
}

/** One file is read at a time, so each kind of request needs one event. */
const events: { read?: number; oplock?: number } = {};

function newRequest(kind: keyof typeof events): Buffer {
  const request = Buffer.alloc(OVERLAPPED_BYTES);
  request.writeBigInt64LE(BigInt((events[kind] ??= createEvent(null, 1, 0, null))), 24);
  return request;
}

function information(handle: number, kind: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  if (!getInformation(handle, kind, buffer, bytes)) throw windowsError();
  return buffer;
}

function asLocked<Result>(act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw errorCode(error) === 'EBUSY' ? new FileLocked() : error;
  }
}
