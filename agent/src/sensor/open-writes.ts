import fs from 'node:fs';
import { foldCase } from '../paths';
import type { RawChange } from '../platform/file-sensor';
import type { ProcessInspector } from '../platform/processes';
import { toBytes, toText, type RawPath } from '../platform/raw-path';
import type { Baseline } from './baseline';
import type { Write } from './event-builder';
import { merged } from './raw-change';

/** Without the writer's name, a file is left alone for this long before it is judged. */
const WAIT_MS = 1500;
/** How long a file may be held open. One that has shrunk may be waiting for a slow program's output. */
const MAX_HELD_MS = { shrunk: 10 * 60_000, otherwise: 5000 };

interface OpenWrite {
  since: number;
  dueAt: number;
  change: RawChange | undefined;
  recheck(): void;
}

/** Files that look damaged, but may only be half saved. Each is judged once its writer is done. */
export class OpenWrites {
  private readonly files = new Map<RawPath, OpenWrite>();
  private snapshot: { at: number; holders: Map<string, number[]> } | undefined;

  constructor(private readonly processes: ProcessInspector) {}

  get size(): number {
    return this.files.size;
  }

  has(path: RawPath): boolean {
    return this.files.has(path);
  }

  /** The change, merged with those from before the file began to wait. */
  changeOf(path: RawPath, change: RawChange | undefined): RawChange | undefined {
    const earlier = this.files.get(path)?.change;
    return change ? merged(earlier, change) : earlier;
  }

  /** Whether the file must wait. If so, `recheck` is called after a while. */
  defers(path: RawPath, { was, now: seen, change }: Write, recheck: () => void): boolean {
    const now = performance.now();
    const since = this.files.get(path)?.since ?? now;
    const hasShrunk = seen.size < (was?.content?.size ?? 0);
    if (now - since > MAX_HELD_MS[hasShrunk ? 'shrunk' : 'otherwise']) return false;

    const writer = change?.actors.at(-1);
    // While an open waits for the guard, its new file is empty, and no descriptor shows who has it.
    const isOpening = change?.isOpening && seen.size === 0 && now - since < WAIT_MS;
    const isDone = writer
      ? !isOpening && isFinished(this.processes, path, seen, [writer.pid])
      : now - since >= WAIT_MS &&
        isFinished(this.processes, path, seen, this.holdersOf(path, since));
    if (!isDone) this.files.set(path, { since, dueAt: now + WAIT_MS, change, recheck });
    return !isDone;
  }

  release(path: RawPath): void {
    this.files.delete(path);
  }

  /** With `all`, only a file that is still open waits any longer. */
  recheckDue(all = false): void {
    for (const [path, file] of [...this.files]) {
      if (all) file.since -= WAIT_MS;
      else if (performance.now() < file.dueAt) continue;
      file.recheck();
      if (this.files.get(path) === file) this.files.delete(path);
    }
    if (this.files.size === 0) this.snapshot = undefined;
  }

  /** One scan of all processes serves every file that was already waiting then. */
  private holdersOf(path: RawPath, since: number): number[] {
    if (!this.snapshot || this.snapshot.at < since) {
      this.snapshot = { at: performance.now(), holders: this.processes.openFiles() };
    }
    return this.snapshot.holders.get(foldCase(toText(path))) ?? [];
  }
}

/** In this order, because the writer may have finished since the file was read. */
function isFinished(
  processes: ProcessInspector,
  path: RawPath,
  seen: Baseline,
  writers: number[],
): boolean {
  if (writers.some((pid) => processes.holdsOpenForWriting(pid, toText(path)))) return false;
  const stats = fs.lstatSync(toBytes(path), { throwIfNoEntry: false });
  return stats?.size === seen.size && stats.mtimeMs === seen.modifiedMs;
}
