/** ReadDirectoryChangesW, on any number of folders. */
import { errorCode } from '../../../failure';
import type { RawPath } from '../../raw-path';
import { closeHandle, kernel32, systemLibrary } from '../native';
import {
  cancelIo,
  errorOfStatus,
  FILE_READ_DATA,
  FLAG_OVERLAPPED,
  openHandle,
  OVERLAPPED_BYTES,
  SHARE_ALL,
  windowsError,
} from './calls';
import { rawFromWide } from './wide-path';

/** Names of files and of folders, sizes, and times of writing. */
const FILTER = 0x1 | 0x2 | 0x8 | 0x10;
const TREE_BUFFER_BYTES = 1024 * 1024;
/** The most that a network share accepts. */
const SMALL_BUFFER_BYTES = 64 * 1024;
const STATUS_PENDING = 0x103;
const STATUS_NOTIFY_ENUM_DIR = 0x10c;
/** A process cannot exit while one of its threads waits. */
const WAIT_MS = 500;
const MAX_COMPLETIONS = 256;
const COMPLETION_BYTES = 32;
/** Under constant changes, reading must end some time. */
const MAX_ROUNDS = 8;

const ACTIONS = ['added', 'removed', 'modified', 'movedOut', 'movedIn'] as const;
export type Action = (typeof ACTIONS)[number];

export interface ChangeListener {
  /** The path is relative to the watched folder. */
  onChange(path: RawPath, action: Action): void;
  onOverflow(): void;
  /** The watch has ended. */
  onError(error: unknown): void;
}

interface Watch {
  handle: number;
  isRecursive: boolean;
  request: Buffer;
  buffer: Buffer;
  listener: ChangeListener;
}

const readChanges = kernel32(
  'int ReadDirectoryChangesW(intptr_t, void *, uint32_t, int, uint32_t, void *, void *, void *)',
);
const joinPort = kernel32(
  'intptr_t CreateIoCompletionPort(intptr_t, intptr_t, uintptr_t, uint32_t)',
);

export class ChangeReader {
  /** How long changes may gather after some were read. */
  delayMs = 0;
  private readonly watches = new Set<Watch>();
  /** Windows writes to their buffers until it has ended their requests. */
  private static readonly cancelled = new Set<Watch>();
  /** It only wakes this reader. What has completed is read from the requests, so `drain` misses nothing. */
  private readonly port = joinPort(-1, 0, 0, 0);
  private readonly completions = Buffer.alloc(MAX_COMPLETIONS * COMPLETION_BYTES);
  private readonly completionCount = Buffer.alloc(4);
  private readonly waitForPort = systemLibrary('kernel32.dll').func(
    'int GetQueuedCompletionStatusEx(intptr_t, void *, uint32_t, void *, uint32_t, int)',
  );
  private isClosed = false;

  constructor() {
    setImmediate(() => this.wait());
  }

  /** Returns what ends the watch. */
  watch(path: RawPath, isRecursive: boolean, listener: ChangeListener): () => void {
    const handle = openHandle(path, FILE_READ_DATA, SHARE_ALL, FLAG_OVERLAPPED);
    const buffer = Buffer.alloc(isRecursive ? TREE_BUFFER_BYTES : SMALL_BUFFER_BYTES);
    const watch = {
      handle,
      isRecursive,
      buffer,
      listener,
      request: Buffer.alloc(OVERLAPPED_BYTES),
    };
    try {
      if (!joinPort(handle, this.port, 0, 0)) throw windowsError();
      this.request(watch);
    } catch (error) {
      closeHandle(handle);
      throw error;
    }
    this.watches.add(watch);
    return () => this.end(watch);
  }

  /** Delivers the changes that Windows has reported so far. */
  drain(): void {
    for (const watch of this.watches) {
      for (let round = 0; round < MAX_ROUNDS && this.watches.has(watch); round++) {
        if (isPending(watch)) break;
        this.deliver(watch);
      }
    }
    for (const watch of ChangeReader.cancelled) {
      if (!isPending(watch)) ChangeReader.cancelled.delete(watch);
    }
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const watch of this.watches) this.end(watch);
    closeHandle(this.port);
  }

  private wait(): void {
    if (this.isClosed) return;
    const { port, completions, completionCount } = this;
    this.waitForPort.async(port, completions, MAX_COMPLETIONS, completionCount, WAIT_MS, 0, () => {
      setTimeout(() => this.wait(), this.delayMs);
      this.drain();
    });
  }

  private request(watch: Watch): void {
    const { handle, buffer, isRecursive, request } = watch;
    request.fill(0);
    if (
      readChanges(handle, buffer, buffer.length, Number(isRecursive), FILTER, null, request, null)
    )
      return;
    const error = windowsError();
    request.fill(0);
    if (errorCode(error) !== 'EINVAL' || buffer.length === SMALL_BUFFER_BYTES) throw error;
    watch.buffer = Buffer.alloc(SMALL_BUFFER_BYTES);
    this.request(watch);
  }

  private deliver(watch: Watch): void {
    const { request, buffer, listener } = watch;
    const status = request.readUInt32LE(0);
    const length = status === 0 ? request.readUInt32LE(8) : 0;
    const changes = parse(buffer.subarray(0, length));
    try {
      if (status !== 0 && status !== STATUS_NOTIFY_ENUM_DIR)
        throw windowsError(errorOfStatus(status));
      this.request(watch);
      if (length === 0) listener.onOverflow();
    } catch (error) {
      this.end(watch);
      listener.onError(error);
    }
    for (const [path, action] of changes) listener.onChange(path, action);
  }

  private end(watch: Watch): void {
    if (!this.watches.delete(watch)) return;
    cancelIo(watch.handle, watch.request);
    closeHandle(watch.handle);
    ChangeReader.cancelled.add(watch);
  }
}

function isPending({ request }: Watch): boolean {
  return request.readUInt32LE(0) === STATUS_PENDING;
}

/** A chain of FILE_NOTIFY_INFORMATION. */
function parse(records: Buffer): [RawPath, Action][] {
  const changes: [RawPath, Action][] = [];
  for (let at = 0, step = 1; step > 0 && at + 12 <= records.length; at += step) {
    step = records.readUInt32LE(at);
    const action = ACTIONS[records.readUInt32LE(at + 4) - 1];
    const name = records.toString('utf16le', at + 12, at + 12 + records.readUInt32LE(at + 8));
    if (action) changes.push([rawFromWide(name), action]);
  }
  return changes;
}
