import fs from 'node:fs';
import { basename } from 'node:path';
import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWithin } from '../paths';
import { Changes } from './changes';
import { toRaw, toText, type RawPath } from './raw-path';
import { WatchedFolder, type Reason, type Surroundings } from './watched-folder';

const MOST_FILES = 1_000_000;
const MOST_PROBLEMS = 100;
/** Work is done in slices, so that polls and reports go on during a long scan. */
const SLICE_MS = 25;
/** The pause after catching up, in which a busy file's many writes become one look. */
const REST_MS = 10;
const RETRY_MS = 10_000;
/** Their files are views of the kernel, and reading some has effects. */
const SYSTEM_FOLDERS = ['/proc', '/sys', '/dev'];

export interface SensorOptions {
  excluded: string[];
  onEvents(events: FileEvent[]): void;
  mostFiles?: number;
}

/** Watches trees of folders with one inotify watch per folder, and reports what files do. */
export class FolderSensor {
  private readonly roots = new Map<string, WatchedFolder>();
  private readonly shared: Surroundings;
  private readonly notified = new Map<WatchedFolder, Set<RawPath>>();
  private readonly backlog: (() => void)[] = [];
  private readonly kernelQueueLimit = kernelQueueLimit();
  private readonly retryTimer = setInterval(() => this.retry(), RETRY_MS);
  private notificationsInARow = 0;
  private cancelNextSlice: (() => void) | undefined;
  private waitingForScan: (() => void)[] = [];

  constructor(private readonly options: SensorOptions) {
    const excluded = [...SYSTEM_FOLDERS, ...options.excluded].map(toRaw);
    this.shared = {
      changes: new Changes(),
      problems: new Map(),
      files: { count: 0, limit: options.mostFiles ?? MOST_FILES },
      isExcluded: (path) => excluded.includes(path),
      enqueue: (folder, name, reason) => this.enqueue(folder, name, reason),
    };
  }

  get fileCount(): number {
    return this.shared.files.count;
  }

  get coverage(): Coverage {
    return {
      sensor: 'folder-watch',
      folders: [...this.roots].filter(([, root]) => root.isWatched).map(([path]) => path),
      problems: [...this.shared.problems.values()].slice(0, MOST_PROBLEMS),
    };
  }

  /** Makes these real paths the ones watched. Resolves once every file in them has a baseline. */
  watch(folders: string[]): Promise<void> {
    const outermost = folders.filter(
      (folder) => !folders.some((other) => other !== folder && isWithin(folder, other)),
    );
    for (const [path, root] of this.roots) {
      if (outermost.includes(path)) continue;
      root.close(false);
      this.roots.delete(path);
    }
    for (const path of outermost) {
      if (this.roots.has(path)) continue;
      const root = new WatchedFolder(toRaw(path), path, this.shared);
      this.roots.set(path, root);
      root.scan('baseline');
    }
    this.schedule();
    return new Promise((done) => this.waitingForScan.push(done));
  }

  /** Reports what has been noticed so far, and stops. */
  close(): void {
    this.inspectNotified(performance.now() + 1000);
    this.shared.changes.confirmDepartures(0);
    this.emit();
    clearInterval(this.retryTimer);
    this.cancelNextSlice?.();
    for (const root of this.roots.values()) root.close(false);
  }

  private enqueue(folder: WatchedFolder, name: RawPath, reason: Reason): void {
    if (reason === 'notified') {
      this.notified.set(folder, (this.notified.get(folder) ?? new Set<RawPath>()).add(name));
      this.notificationsInARow += 1;
    } else {
      this.backlog.push(() => folder.inspect(name, reason));
    }
    this.schedule();
  }

  private schedule(afterMs = 0): void {
    if (this.cancelNextSlice) return;
    if (afterMs > 0) {
      const timer = setTimeout(() => this.slice(), afterMs);
      this.cancelNextSlice = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(() => this.slice());
      this.cancelNextSlice = () => clearImmediate(immediate);
    }
  }

  private slice(): void {
    const deadline = performance.now() + SLICE_MS;
    const hadWork = this.notified.size > 0 || this.backlog.length > 0;
    // Node hides the kernel's overflow notice. A full queue's worth at once is the sign of one.
    if (this.notificationsInARow >= this.kernelQueueLimit) {
      for (const root of this.roots.values()) root.scan('rescan');
    }
    this.notificationsInARow = 0;

    this.inspectNotified(deadline);
    do this.backlog.pop()?.();
    while (this.backlog.length > 0 && performance.now() < deadline);

    const behind = this.notified.size > 0 || this.backlog.length > 0;
    // While behind, the other half of a rename may still be in the queue.
    this.shared.changes.confirmDepartures(behind ? 2000 : undefined);
    this.emit();
    if (this.backlog.length === 0) for (const done of this.waitingForScan.splice(0)) done();

    this.cancelNextSlice = undefined;
    if (behind) this.schedule();
    else if (hadWork || this.shared.changes.hasDepartures) this.schedule(REST_MS);
  }

  private inspectNotified(deadline: number): void {
    for (const [folder, names] of this.notified) {
      for (const name of names) {
        if (performance.now() > deadline) return;
        names.delete(name);
        folder.inspect(name, 'notified');
        // A folder's own removal is notified under its own name, and a root has no parent to tell.
        if (name === basename(folder.path) && this.roots.has(toText(folder.path))) {
          folder.scan('rescan');
        }
      }
      this.notified.delete(folder);
    }
  }

  private emit(): void {
    const events = this.shared.changes.take();
    if (events.length > 0) this.options.onEvents(events);
  }

  private retry(): void {
    if (this.backlog.length > 0) return;
    for (const folder of [...this.shared.problems.keys()].slice(0, MOST_PROBLEMS)) folder.retry();
    this.schedule();
  }
}

function kernelQueueLimit(): number {
  try {
    return Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  } catch {
    return Infinity;
  }
}
