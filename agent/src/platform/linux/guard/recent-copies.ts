import fs from 'node:fs';
import { join } from 'node:path';
import type { CopyCode } from '@redoubt/shared-contracts/copy-codes';
import pLimit from 'p-limit';
import {
  freeBytesToKeep,
  MAX_RECENT_COPIES,
  storedBytes,
  type GuardSettings,
  type StoreUsage,
} from '../../guard';
import type { Syscalls } from '../kernel/syscalls';

/** For a larger file, the disk's free space is read again first. */
const LARGE_BYTES = 1024 * 1024;
const STALE_MS = 2000;
const MAX_REMOVALS = 2;
const IDLE_MEASURE_MS = 10_000;

type Limits = Pick<GuardSettings, 'storeFolder' | 'roomBytes' | 'lifeMs'>;

/** The copies that no alert names. The oldest make room for new ones. Nothing here waits for a disk. */
export class RecentCopies {
  /** Oldest first. */
  private readonly copies = new Map<string, { bytes: number; at: number }>();
  /** With the copies that are being written. */
  private bytes = 0;
  private writingBytes = 0;
  /** The disk's free space beyond what it must keep. */
  private spareBytes = 0;
  private measuring: Promise<void> | undefined;
  private measuredAt = -Infinity;
  private count = 0;
  private readonly prefix = `${Date.now().toString(36)}-${process.pid}`;
  private readonly removals = pLimit(MAX_REMOVALS);

  constructor(
    private readonly calls: Pick<Syscalls, 'timed'>,
    public limits: Limits,
  ) {}

  get usage(): StoreUsage {
    return { bytes: this.bytes, isDiskLow: this.spareBytes < LARGE_BYTES };
  }

  pathOf(name: string): string {
    return join(this.limits.storeFolder, name);
  }

  /** Takes over what an earlier guard has left, as the agent may yet need it. */
  async load(): Promise<void> {
    await this.measureDisk();
    const names = await fs.promises.readdir(this.limits.storeFolder).catch(() => []);
    for (const name of names.filter((each) => !each.startsWith(this.prefix)).sort()) {
      const stats = await fs.promises.stat(this.pathOf(name)).catch(() => undefined);
      if (!stats) continue;
      this.copies.set(name, { bytes: storedBytes(stats.size), at: stats.mtimeMs });
      this.bytes += storedBytes(stats.size);
    }
  }

  /** A name for a new copy, which `settle` must be told of, or why there is no room. */
  async reserve(size: number): Promise<{ name: string } | { code: CopyCode }> {
    const bytes = storedBytes(size);
    const isStale = performance.now() - this.measuredAt > STALE_MS;
    if (isStale || bytes > LARGE_BYTES || bytes > this.spareBytes) await this.measureDisk();
    if (this.writingBytes + bytes > this.limits.roomBytes) return { code: 'store_full' };
    if (bytes > this.spareBytes + this.bytes - this.writingBytes) return { code: 'disk_full' };
    const removals = this.makeRoom(bytes);
    const isDiskShort = bytes > this.spareBytes;
    this.bytes += bytes;
    this.writingBytes += bytes;
    this.spareBytes -= bytes;
    if (isDiskShort) await Promise.all(removals);
    return { name: `${this.prefix}-${(++this.count).toString(36).padStart(5, '0')}` };
  }

  settle(name: string, size: number, isKept: boolean): void {
    const bytes = storedBytes(size);
    this.writingBytes -= bytes;
    this.copies.set(name, { bytes, at: Date.now() });
    if (!isKept) void this.remove(name);
  }

  /** Starts the copy's life again. False if it is gone. */
  renew(name: string): boolean {
    const copy = this.copies.get(name);
    if (!copy) return false;
    this.copies.delete(name);
    this.copies.set(name, { bytes: copy.bytes, at: Date.now() });
    return true;
  }

  async remove(name: string): Promise<void> {
    const copy = this.copies.get(name);
    if (!copy) return;
    this.copies.delete(name);
    this.bytes -= copy.bytes;
    await this.removals(() =>
      this.calls.timed(fs.promises.unlink(this.pathOf(name))).catch(() => undefined),
    );
  }

  /** To be called every second. */
  async tidy(): Promise<void> {
    for (const [name, { at }] of this.copies) {
      if (Math.abs(Date.now() - at) < this.limits.lifeMs) break;
      void this.remove(name);
    }
    // Without copies there is no room to give up, and only the agent's row needs the figure.
    if (this.copies.size === 0 && performance.now() - this.measuredAt < IDLE_MEASURE_MS) return;
    await this.measureDisk();
    if (this.removals.activeCount === 0) await Promise.all(this.makeRoom(0));
  }

  private makeRoom(bytes: number): Promise<void>[] {
    const removals: Promise<void>[] = [];
    let spareBytes = this.spareBytes;
    for (const [name, copy] of this.copies) {
      const fits = this.bytes + bytes <= this.limits.roomBytes && bytes <= spareBytes;
      if (fits && this.copies.size < MAX_RECENT_COPIES) break;
      spareBytes += copy.bytes;
      removals.push(this.remove(name));
    }
    return removals;
  }

  private measureDisk(): Promise<void> {
    this.measuring ??= this.calls
      .timed(fs.promises.statfs(this.limits.storeFolder))
      .then(
        ({ bavail, blocks, bsize }) =>
          bavail * bsize - freeBytesToKeep(blocks * bsize) - this.writingBytes,
        () => 0,
      )
      .then((spareBytes) => {
        this.spareBytes = spareBytes;
        this.measuredAt = performance.now();
        this.measuring = undefined;
      });
    return this.measuring;
  }
}
