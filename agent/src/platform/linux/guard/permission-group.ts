import fs from 'node:fs';
import { constants } from 'node:os';
import type { RawPath } from '../../raw-path';
import { FAN } from '../kernel/fanotify';
import { AT_FDCWD, cPath, type Syscalls } from '../kernel/syscalls';

const INIT = { CLOEXEC: 0x1, UNLIMITED_QUEUE: 0x10, UNLIMITED_MARKS: 0x20, REPORT_TID: 0x100 };
const MARK = { ADD: 0x1, REMOVE: 0x2, FOLDER: 0xc, FLUSH: 0x80, IGNORE: 0x440, EVICTABLE: 0x200 };
const ALLOW = 1;
const POLLIN = 1;
const STALL_CHECK_MS = 20;
const MAX_READS = 20;

interface Kind {
  class: number;
  event: number;
  onFolder: number;
  /** It fits one event and no more, so that one that stalls its read holds up no other. */
  eventBytes: number;
}

export const OPENS: Kind = { class: 0x4, event: 0x10000, onFolder: FAN.ONDIR, eventBytes: 24 };
/** Linux 6.14 and newer. It alone reports `truncate` on a path. */
export const ACCESSES: Kind = { class: 0x8, event: 0x100000, onFolder: 0, eventBytes: 48 };

/** A thread that waits for an answer. */
export interface HeldCall {
  /** The file, open for reading. Using it raises no event. */
  descriptor: number;
  thread: number;
}

/** A kernel without them refuses the mask. One with them finds no such path, and marks nothing. */
export function hasPermissionEvents(calls: Syscalls): boolean {
  const group = calls.libc.tryCall('fanotify_init', OPENS.class | INIT.REPORT_TID, 0);
  if (group < 0) return false;
  const result = calls.libc.tryCall(
    'fanotify_mark',
    group,
    MARK.ADD,
    OPENS.event,
    AT_FDCWD,
    cPath(''),
  );
  calls.tryCall('close', group);
  return result === -constants.errno.ENOENT;
}

function newGroup(calls: Syscalls, kind: Kind): number {
  const flags = Object.values(INIT).reduce((all, each) => all | each, kind.class);
  return calls.libc.call('fanotify_init', flags, fs.constants.O_NOATIME);
}

/**
 * A fanotify group that holds calls until they are allowed. It has no way to deny one.
 *
 * Reading an event opens its file, which blocks while a lease on that is being broken. Without
 * blocking, the kernel would deny the call. So reads happen on other threads, and one more starts
 * whenever events wait behind those that have stalled.
 */
export class PermissionGroup {
  private readonly placeholder = fs.openSync('/dev/null', 'r');
  private readonly response = Buffer.alloc(8);
  private readonly poll = Buffer.alloc(8);
  private readonly noTime = Buffer.alloc(16);
  private reads = 0;
  private latestRead: Buffer | undefined;
  private hasProgressed = false;

  constructor(
    private readonly calls: Syscalls,
    private readonly kind: Kind,
    private readonly onCall: (call: HeldCall) => void,
    readonly descriptor: number = newGroup(calls, kind),
  ) {
    this.response.writeUInt32LE(ALLOW, 4);
    this.poll.writeInt32LE(this.descriptor);
    this.poll.writeInt16LE(POLLIN, 4);
    this.startRead();
  }

  /** Says whether the kernel took the mark. */
  markFolder(path: RawPath): boolean {
    return this.mark(MARK.ADD | MARK.FOLDER, this.folderEvents, path);
  }

  unmarkFolder(path: RawPath): void {
    this.mark(MARK.REMOVE | MARK.FOLDER, this.folderEvents, path);
  }

  unmarkAll(): void {
    this.calls.tryCall('fanotify_mark', this.descriptor, MARK.FLUSH, 0, AT_FDCWD, null);
  }

  /** Opening the folder itself raises no event, while opening its files still does. Linux 6.0 and newer. */
  setFolderMuted(path: RawPath, isMuted: boolean): void {
    const action = isMuted ? MARK.ADD : MARK.REMOVE;
    this.mark(action | MARK.IGNORE, this.kind.event | this.kind.onFolder, path);
  }

  /** The file raises no events, until `unmute` or until the kernel drops it from its cache. */
  mute(file: RawPath | HeldCall): void {
    this.mark(MARK.ADD | MARK.IGNORE | MARK.EVICTABLE, this.kind.event, file);
  }

  unmute(path: RawPath): void {
    this.mark(MARK.REMOVE | MARK.IGNORE, this.kind.event, path);
  }

  /**
   * The file is closed first, or the caller could not take a lease on it. Its number stays in use
   * until then, as the answer names the call by it.
   */
  allow({ descriptor }: HeldCall): void {
    this.calls.tryCall('dup3', this.placeholder, descriptor, 0);
    this.answer(descriptor);
    this.calls.tryCall('close', descriptor);
  }

  /** Allows the call whose event had this descriptor, if there is one. */
  answer(descriptor: number): void {
    this.response.writeInt32LE(descriptor);
    this.calls.tryCall('write', this.descriptor, this.response, this.response.length);
  }

  /** To be called regularly. False if events wait and no further read can be started. */
  keepReading(): boolean {
    const isStalled =
      !this.hasProgressed && this.calls.tryCall('ppoll', this.poll, 1, this.noTime, 0) > 0;
    this.hasProgressed = false;
    if (!isStalled) return true;
    if (this.reads >= MAX_READS) return false;
    this.startRead();
    setTimeout(() => this.keepReading(), STALL_CHECK_MS);
    return true;
  }

  /** Every waiting call is allowed once the threads that read events have ended too. */
  close(): void {
    this.unmarkAll();
    this.calls.tryCall('close', this.descriptor);
  }

  private get folderEvents(): number {
    return this.kind.event | this.kind.onFolder | FAN.EVENT_ON_CHILD;
  }

  private mark(flags: number, mask: number, file: RawPath | HeldCall): boolean {
    const isPath = typeof file === 'string';
    const [from, path] = [isPath ? AT_FDCWD : file.descriptor, isPath ? cPath(file) : null];
    return this.calls.tryCall('fanotify_mark', this.descriptor, flags, mask, from, path) === 0;
  }

  private startRead(): void {
    const event = Buffer.alloc(this.kind.eventBytes);
    const read = (): void => fs.read(this.descriptor, event, 0, event.length, null, onRead);
    const onRead = (error: Error | null): void => {
      const call = { descriptor: event.readInt32LE(16), thread: event.readInt32LE(20) };
      this.hasProgressed = true;
      if (this.latestRead === event) read();
      else this.reads -= 1;
      if (!error && call.descriptor >= 0) this.onCall(call);
    };
    this.latestRead = event;
    this.reads += 1;
    read();
  }
}
