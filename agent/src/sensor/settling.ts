import fs from 'node:fs';
import { holdsOpenForWriting } from '../attribution/proc';
import type { Baseline } from './baseline';
import { merged, type Notice } from './notice';
import { toBytes, toText, type RawPath } from './raw-path';

/** Without the writer's name, only time tells a finished write from one in progress. */
const UNNAMED_WAIT_MS = 1500;
const HELD_OPEN_WAIT_MS = 5000;

interface Unsettled {
  dueAt: number;
  notice: Notice | undefined;
  lookAgain(): void;
}

/** Files that look damaged, but may only be half saved. Each is judged once its writer is done. */
export class Settling {
  private readonly files = new Map<RawPath, Unsettled>();

  get size(): number {
    return this.files.size;
  }

  /** The notice, with whatever was said of the file before it began to wait. */
  noticeOf(path: RawPath, notice: Notice | undefined): Notice | undefined {
    const earlier = this.files.get(path)?.notice;
    return notice ? merged(earlier, notice) : earlier;
  }

  /** Whether the file must wait. If so, `lookAgain` is called when its time is up. */
  holds(path: RawPath, seen: Baseline, notice: Notice | undefined, lookAgain: () => void): boolean {
    const writer = notice?.actors.at(-1);
    const wait = writer ? HELD_OPEN_WAIT_MS : UNNAMED_WAIT_MS;
    const dueAt = this.files.get(path)?.dueAt ?? performance.now() + wait;
    if (performance.now() >= dueAt || (writer && isFinished(path, seen, writer.pid))) return false;
    this.files.set(path, { dueAt, notice, lookAgain });
    return true;
  }

  release(path: RawPath): void {
    this.files.delete(path);
  }

  /** With `all`, no file waits any longer. */
  lookAtDue(all = false): void {
    for (const [path, file] of this.files) {
      if (all) file.dueAt = 0;
      if (performance.now() < file.dueAt) continue;
      file.lookAgain();
      this.files.delete(path);
    }
  }
}

/** In this order, because the writer may have finished since the file was read. */
function isFinished(path: RawPath, seen: Baseline, pid: number): boolean {
  if (holdsOpenForWriting(pid, toText(path))) return false;
  const stats = fs.lstatSync(toBytes(path), { throwIfNoEntry: false });
  return stats?.size === seen.size && stats.mtimeMs === seen.modifiedMs;
}
