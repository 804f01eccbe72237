import type { RawChange } from '../platform/file-sensor';
import type { RawPath } from '../platform/raw-path';
import { merged } from './raw-change';

const FIRST_WAIT_MS = 10;
const MAX_WAIT_MS = 30_000;

interface LockedFile {
  change: RawChange | undefined;
  waitMs: number;
  timer: NodeJS.Timeout;
}

/** Files that a program keeps to itself. Nothing reports the end of a lock, so each is tried again, ever less often. */
export class LockedFiles {
  private readonly files = new Map<RawPath, LockedFile>();

  /** Those that have stayed locked for most of a minute. */
  get longLockedCount(): number {
    return [...this.files.values()].filter(({ waitMs }) => waitMs === MAX_WAIT_MS).length;
  }

  /** The change, merged with those from while the file was locked. */
  changeOf(path: RawPath, change: RawChange | undefined): RawChange | undefined {
    const earlier = this.files.get(path)?.change;
    return change ? merged(earlier, change) : earlier;
  }

  /** A file that has just changed may be about to be closed. */
  retry(path: RawPath, change: RawChange | undefined, hasChanged: boolean, read: () => void): void {
    const last = hasChanged ? undefined : this.files.get(path);
    const waitMs = last ? Math.min(last.waitMs * 2, MAX_WAIT_MS) : FIRST_WAIT_MS;
    this.release(path);
    this.files.set(path, { change, waitMs, timer: setTimeout(read, waitMs).unref() });
  }

  release(path: RawPath): void {
    clearTimeout(this.files.get(path)?.timer);
    this.files.delete(path);
  }
}
