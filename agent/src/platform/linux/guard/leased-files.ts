import fs from 'node:fs';
import { attempt } from '../../../failure';
import { fileStatus } from '../kernel/file-status';
import { O_PATH, pathOfDescriptor, type Syscalls } from '../kernel/syscalls';
import { holdsWriteLease, writeLeases } from '../leases';
import type { PermissionGroup } from './permission-group';
import { descriptorPathsOf } from './open-files';

const MAX_LEASED = 500;
const CHECKS_PER_TICK = 100;

/**
 * Mutes the opens of a file while a program has a write lease on it. Reading such an event would wait
 * for the lease, also for an opener that has asked not to wait. The file is not kept meanwhile.
 */
export class LeasedFiles {
  /** By the holder's descriptor in /proc: an `O_PATH` one of the guard's. Longest unchecked first. */
  private readonly muted = new Map<string, number>();

  constructor(
    private readonly calls: Syscalls,
    private readonly opens: PermissionGroup,
    private readonly accesses: PermissionGroup,
  ) {}

  /** Takes a descriptor's path in /proc. */
  muteIfLeased(path: string): void {
    if (this.muted.has(path) || this.muted.size >= MAX_LEASED || !holdsWriteLease(path)) return;
    const descriptor = attempt(() => fs.openSync(path, O_PATH));
    if (descriptor === undefined) return;
    this.opens.mute(pathOfDescriptor(descriptor));
    this.muted.set(path, descriptor);
  }

  /** A file that was opened under an earlier guard also raises accesses, as no open has muted it here. */
  async muteEarlier(): Promise<void> {
    for (const { pid, inode } of await writeLeases()) {
      for (const path of descriptorPathsOf(pid)) {
        if (!fileStatus(this.calls, path)?.identity.endsWith(`:${inode}`)) continue;
        this.accesses.mute(path);
        this.muteIfLeased(path);
      }
    }
  }

  unmuteReleased(): void {
    for (const [path, descriptor] of [...this.muted].slice(0, CHECKS_PER_TICK)) {
      this.muted.delete(path);
      const [theirs, ours] = [path, descriptor].map((file) => fileStatus(this.calls, file));
      if (theirs?.identity === ours?.identity && holdsWriteLease(path)) {
        this.muted.set(path, descriptor);
        continue;
      }
      this.opens.unmute(pathOfDescriptor(descriptor));
      void this.calls.inBackground('close', descriptor);
    }
  }
}
