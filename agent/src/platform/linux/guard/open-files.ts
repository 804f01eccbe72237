import fs from 'node:fs';
import { attempt } from '../../../failure';
import { fileStatus } from '../kernel/file-status';
import { pathOfDescriptor, type Syscalls } from '../kernel/syscalls';
import type { HeldCall, PermissionGroup } from './permission-group';
import type { Pin } from './pins';

/** A process that keeps its files open is checked ever less often. */
const CHECK_MS = { first: 100, last: 2000 };
const OPENING_MS = 90;
const MAX_SWEEP_MS = 20;

interface Opener {
  pins: Set<Pin>;
  dueAt: number;
  intervalMs: number;
}

/**
 * Follows which pinned files are open. Such a file is muted in the group of accesses: an event for
 * each read and write would slow a database, and would break its opener's own lease.
 */
export class OpenFiles {
  private readonly openers = new Map<number, Opener>();

  constructor(
    private readonly calls: Syscalls,
    private readonly accesses: PermissionGroup,
    /** Gets the path in /proc of a file that just one process still has open. */
    private readonly onSoleOpener: (path: string) => void,
  ) {}

  opened(call: HeldCall, pin: Pin, pid: number): void {
    if (pin.folder.holdsAccesses) this.accesses.mute(call);
    pin.openingUntil = Math.max(pin.openingUntil ?? 0, performance.now() + OPENING_MS);
    (pin.openers ??= new Set()).add(pid);
    const opener = this.openers.get(pid) ?? { pins: new Set(), dueAt: Infinity, intervalMs: 0 };
    opener.pins.add(pin);
    opener.intervalMs = CHECK_MS.first;
    opener.dueAt = Math.min(opener.dueAt, performance.now() + CHECK_MS.first);
    this.openers.set(pid, opener);
  }

  /** Its descriptor is about to be closed. It may still be open elsewhere, and so stays muted. */
  forget(pin: Pin): void {
    for (const pid of pin.openers ?? []) this.openers.get(pid)?.pins.delete(pin);
    pin.openers = undefined;
  }

  /** For a file that has no pin, by which it could be unmuted. */
  muteForGood(call: HeldCall): void {
    this.accesses.mute(call);
  }

  /** Finds out now which of its files the process has closed. */
  check(pid: number): void {
    const opener = this.openers.get(pid);
    if (!opener) return;
    const open = opener.pins.size > 0 ? this.filesOpenIn(pid) : undefined;
    const now = performance.now();
    for (const pin of opener.pins) {
      const path = pin.identity && open?.get(pin.identity);
      if (path && pin.openers?.size === 1) this.onSoleOpener(path);
      if (path || now < (pin.openingUntil ?? 0)) continue;
      opener.pins.delete(pin);
      pin.openers?.delete(pid);
      if (pin.openers?.size) continue;
      pin.openers = undefined;
      pin.usedAt = Math.max(pin.usedAt, now - opener.intervalMs);
      if (pin.folder.holdsAccesses) this.accesses.unmute(pathOfDescriptor(pin.descriptor));
    }
    opener.intervalMs = Math.min(opener.intervalMs * 2, CHECK_MS.last);
    opener.dueAt = now + opener.intervalMs;
    if (opener.pins.size === 0) this.openers.delete(pid);
  }

  checkDue(): void {
    const start = performance.now();
    for (const [pid, { dueAt }] of this.openers) {
      if (dueAt <= start) this.check(pid);
      if (performance.now() - start > MAX_SWEEP_MS) return;
    }
  }

  /** By identity, the path in /proc of each file that it has open. */
  private filesOpenIn(pid: number): Map<string | undefined, string> {
    const paths = descriptorPathsOf(pid);
    return new Map(paths.map((path) => [fileStatus(this.calls, path)?.identity, path]));
  }
}

export function descriptorPathsOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  return (attempt(() => fs.readdirSync(folder)) ?? []).map((name) => `${folder}/${name}`);
}
