import fs from 'node:fs';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { attempt } from '../../../failure';
import type { RawPath } from '../../raw-path';
import { fileStatus, type FileStatus } from '../kernel/file-status';
import { AT_FDCWD, cPath, O_PATH, pathOfDescriptor, type Syscalls } from '../kernel/syscalls';
import type { Folder } from './folders';
import type { PermissionGroup } from './permission-group';
import type { Pins } from './pins';

const { O_DIRECTORY, O_NOFOLLOW } = fs.constants;
const RESOLVE = { NO_XDEV: 0x1, NO_SYMLINKS: 0x4, CACHED: 0x20 };
const TYPE = { UNKNOWN: 0, FILE: 8 };
const BUFFER_BYTES = 32 * 1024;
const PINS_PER_TURN = 200;
/** Some programs open a folder for each file that they make in it, and those are pinned as they are made. */
const RELIST_MS = 1000;
/** After so many opens within that time, the rest of them are not held. */
const MUTED_AFTER_OPENS = 8;
const UNASKED_MS = { pinned: 60_000, expired: 2000 };
const MAX_LISTINGS = 4;

const openHow = (flags: number, resolve: number): Buffer =>
  Buffer.from(BigUint64Array.of(BigInt(flags), 0n, BigInt(resolve)).buffer);
const PIN = openHow(O_PATH | O_NOFOLLOW, RESOLVE.NO_XDEV);
const PIN_IF_CACHED = openHow(O_PATH | O_NOFOLLOW, RESOLVE.NO_XDEV | RESOLVE.CACHED);
const LIST = openHow(O_DIRECTORY, RESOLVE.NO_SYMLINKS);

interface Listing {
  at: number;
  pinCount: number;
  opens: number;
  unmute?: () => void;
  done: Promise<void> | undefined;
}

/** Pins the files of a folder that is being listed, since no event comes before a deletion. */
export class Listings {
  private readonly last = new WeakMap<Folder, Listing>();
  private readonly queue = pLimit(MAX_LISTINGS);
  private readonly unasked = new WeakMap<Folder, Pick<Listing, 'at' | 'done'>>();
  private readonly unaskedQueue = pLimit(MAX_LISTINGS);
  private readonly buffers: Buffer[] = [];

  constructor(
    private readonly calls: Syscalls,
    private readonly pins: Pins,
    private readonly opens: PermissionGroup,
  ) {}

  /** The descriptor must stay open until that is done, or until `isWanted` turns false. */
  pin(
    folder: Folder,
    descriptor: number,
    status: FileStatus,
    isWanted: () => boolean,
  ): Promise<void> | undefined {
    const last = this.last.get(folder);
    const at = performance.now();
    if (last?.done) return last.done;
    if (last && at - last.at < RELIST_MS) {
      if (++last.opens === MUTED_AFTER_OPENS) this.mute(last, descriptor, last.at + RELIST_MS - at);
      return undefined;
    }
    last?.unmute?.();
    const listing: Listing = { at, pinCount: 0, opens: 1, done: undefined };
    this.last.set(folder, listing);
    listing.done = this.queue(async () => {
      await this.pinEntries(folder, descriptor, status.mount, isWanted);
      Object.assign(listing, { pinCount: this.pins.countIn(folder), done: undefined });
    });
    return listing.done;
  }

  /** Goes on with a listing whose caller could wait no longer. */
  async finish(folder: Folder): Promise<void> {
    await this.last.get(folder)?.done;
    this.invalidate(folder);
    await this.unaskedQueue(() => this.openAndPin(folder));
  }

  /** A file that has no pin was moved into the folder. */
  invalidate(folder: Folder): void {
    const last = this.last.get(folder);
    if (last) last.at = -Infinity;
    last?.unmute?.();
  }

  /** For a folder that nobody has listed. Returns nothing if its files are pinned already. */
  pinUnasked(folder: Folder): Promise<void> | undefined {
    const now = performance.now();
    const last = this.unasked.get(folder);
    if (last?.done) return last.done;
    const hasExpired = this.pins.countIn(folder) < (this.last.get(folder)?.pinCount ?? 0) / 2;
    if (last && now - last.at < UNASKED_MS[hasExpired ? 'expired' : 'pinned']) return undefined;
    const listing: Pick<Listing, 'at' | 'done'> = { at: now, done: undefined };
    this.unasked.set(folder, listing);
    listing.done = this.unaskedQueue(() => this.openAndPin(folder)).finally(
      () => (listing.done = undefined),
    );
    return listing.done;
  }

  /** A database opens its folder for each transaction. The descriptor finds it again after a rename. */
  private mute(listing: Listing, opened: number, forMs: number): void {
    const descriptor = attempt(() => fs.openSync(pathOfDescriptor(opened), O_PATH));
    if (descriptor === undefined) return;
    this.opens.setFolderMuted(pathOfDescriptor(descriptor), true);
    const timer = setTimeout(() => listing.unmute?.(), forMs);
    listing.unmute = () => {
      listing.unmute = undefined;
      clearTimeout(timer);
      this.opens.setFolderMuted(pathOfDescriptor(descriptor), false);
      void this.calls.inBackground('close', descriptor);
    };
  }

  private async openAndPin(folder: Folder): Promise<void> {
    const args = [AT_FDCWD, cPath(folder.path), LIST, LIST.length];
    const descriptor = await this.calls.inBackground('openat2', ...args);
    if (descriptor < 0) return;
    const status = fileStatus(this.calls, descriptor);
    if (status?.identity === folder.identity) {
      this.pins.noteUser(status.mount);
      await this.pin(folder, descriptor, status, () => true);
    }
    this.calls.tryCall('close', descriptor);
  }

  private async pinEntries(
    folder: Folder,
    descriptor: number,
    mount: number,
    isWanted: () => boolean,
  ): Promise<void> {
    const { calls, pins } = this;
    const buffer = this.buffers.pop() ?? Buffer.alloc(BUFFER_BYTES);
    let count = 0;
    while (isWanted() && count < pins.limit) {
      const length = await calls.inBackground('getdents64', descriptor, buffer, buffer.length);
      if (length <= 0) break;
      for (const name of filesIn(buffer, length)) {
        if (++count % PINS_PER_TURN === 0) await nextTurn();
        if (!isWanted()) break;
        const known = pins.at({ folder, name });
        if (known) {
          pins.touch(known);
          continue;
        }
        const path = cPath(name);
        let pinned = calls.tryCall('openat2', descriptor, path, PIN_IF_CACHED, PIN.length);
        if (pinned < 0 && pinned !== -constants.errno.ENOENT)
          pinned = await calls.inBackground('openat2', descriptor, path, PIN, PIN.length);
        if (pinned < 0) continue;
        if (pins.at({ folder, name })) calls.tryCall('close', pinned);
        else pins.add({ folder, name, descriptor: pinned, mount, usedAt: performance.now() });
      }
    }
    this.buffers.push(buffer);
  }
}

/** Reads `linux_dirent64` records. */
function filesIn(buffer: Buffer, length: number): RawPath[] {
  const names: RawPath[] = [];
  for (let at = 0; at < length; at += buffer.readUInt16LE(at + 16)) {
    if (buffer[at + 18] !== TYPE.FILE && buffer[at + 18] !== TYPE.UNKNOWN) continue;
    names.push(buffer.toString('latin1', at + 19, buffer.indexOf(0, at + 19)));
  }
  return names;
}
