import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWithin } from '../paths';
import { Changes } from './changes';
import { excluder } from './exclusions';
import type { Kernel } from './kernel/kernel';
import { Mounts } from './mounts';
import { Pace } from './pace';
import { overflowProblem } from './problems';
import { toRaw, toText, type RawPath } from './raw-path';
import { Settling } from './settling';
import { Subscriptions } from './subscriptions';
import type { Scan, Surroundings } from './surroundings';
import { WatchedFolder } from './watched-folder';

const MOST_FILES = 1_000_000;
export const MOST_PROBLEMS = 100;
/** Work is done in slices, so that polls and reports go on during a long scan. */
const SLICE_MS = 10;
/** The pace while only waiting for a file to settle or to turn up. */
const WAITING_MS = 50;
/** So many entries of a new folder are read at once, as a copy there may explain a deletion. */
const PROMPT_ENTRIES = 200;
const MOUNT_CHECK_MS = 2000;
const RETRY_MS = 10_000;
const OVERFLOW_SHOWN_MS = 15 * 60_000;
/** Their files are views of the kernel, and reading some has effects. */
const SYSTEM_FOLDERS = ['/proc', '/sys', '/dev'];

export interface SensorOptions {
  /** Exact paths that are never watched. */
  excluded: string[];
  onEvents(events: FileEvent[]): void;
  /** With it, events name their process. */
  kernel?: Kernel;
  mostFiles?: number;
}

/** Watches trees of folders, with one mark or watch per folder, and reports what files do. */
export class FolderSensor {
  readonly name: 'fanotify' | 'folder-watch';
  private readonly roots = new Map<string, WatchedFolder>();
  private readonly shared: Surroundings;
  private readonly subscriptions: Subscriptions;
  private readonly backlog: Record<Scan, (() => void)[]> = { rescan: [], baseline: [] };
  private readonly pace = new Pace();
  private readonly mounts = new Mounts();
  private readonly timers = [
    setInterval(() => this.retry(), RETRY_MS),
    setInterval(() => this.followMounts(), MOUNT_CHECK_MS),
  ];
  private exclusions: string[] = [];
  private isExcludedByPolicy = excluder([]);
  private overflowedAt: Date | undefined;
  private nextSlice: { isWait: boolean; cancel(): void } | undefined;
  private waitingForScan: (() => void)[] = [];
  private closed = false;

  constructor(private readonly options: SensorOptions) {
    const excluded = [...SYSTEM_FOLDERS, ...options.excluded].map(toRaw);
    this.name = options.kernel ? 'fanotify' : 'folder-watch';
    this.subscriptions = new Subscriptions(options.kernel, {
      onNotice: () => this.schedule(),
      onSelf: (folder) => {
        // Any other folder has a parent to tell of it.
        if (this.roots.has(toText(folder.path))) this.later('rescan', () => folder.scan('rescan'));
      },
      onOverflow: () => this.recoverFromOverflow(),
    });
    this.shared = {
      changes: new Changes(),
      settling: new Settling(),
      problems: new Map(),
      files: { count: 0, limit: options.mostFiles ?? MOST_FILES },
      isExcluded: (path) => excluded.includes(path) || this.isExcludedByPolicy(path),
      subscribe: (folder, device) => this.subscriptions.subscribe(folder, device),
      takeNotice: (folder, name) => this.subscriptions.take(folder, name),
      enqueue: (folder, name, scan) => this.later(scan, () => folder.inspect(name, scan)),
    };
  }

  get fileCount(): number {
    return this.shared.files.count;
  }

  get coverage(): Coverage {
    const { overflowedAt } = this;
    const overflowed = overflowedAt && Date.now() - overflowedAt.getTime() < OVERFLOW_SHOWN_MS;
    return {
      sensor: this.name,
      folders: [...this.roots].filter(([, root]) => root.isWatched).map(([path]) => path),
      problems: [
        ...(overflowed ? [overflowProblem(overflowedAt, this.name)] : []),
        ...this.subscriptions.problems,
        ...this.shared.problems.values(),
      ].slice(0, MOST_PROBLEMS),
    };
  }

  isExcluded(path: string): boolean {
    return this.shared.isExcluded(toRaw(path));
  }

  /** Makes these real paths the ones watched. Resolves once every file in them has a baseline. */
  watch(folders: string[], exclusions: string[] = []): Promise<void> {
    const excludesOthers = exclusions.join('\0') !== this.exclusions.join('\0');
    [this.exclusions, this.isExcludedByPolicy] = [exclusions, excluder(exclusions)];
    const outermost = folders.filter(
      (folder) => !folders.some((other) => other !== folder && isWithin(folder, other)),
    );
    for (const [path, root] of this.roots) {
      if (!outermost.includes(path)) {
        root.close(false);
        this.roots.delete(path);
      } else if (excludesOthers) root.scan('baseline');
    }
    for (const path of outermost) {
      if (this.roots.has(path)) continue;
      const root = new WatchedFolder(toRaw(path), { path, watchedSince: Date.now() }, this.shared);
      this.roots.set(path, root);
      root.scan('baseline');
    }
    this.schedule();
    return new Promise((done) => this.waitingForScan.push(done));
  }

  /** Reports what has been noticed so far, and stops. */
  close(): void {
    if (this.closed) return;
    this.subscriptions.catchUp();
    this.inspectNoticed(performance.now() + 1000);
    this.shared.settling.lookAtDue(true);
    this.shared.changes.confirmDepartures(0);
    this.emit();
    this.closed = true;
    for (const timer of this.timers) clearInterval(timer);
    this.nextSlice?.cancel();
    for (const root of this.roots.values()) root.close(false);
  }

  private later(scan: Scan, work: () => void): void {
    this.backlog[scan].push(work);
    this.schedule();
  }

  /** New work cuts a wait short, but not a rest. */
  private schedule(afterMs = 0, isWait = false): void {
    if (this.closed || (this.nextSlice && !this.nextSlice.isWait)) return;
    this.nextSlice?.cancel();
    if (afterMs > 0) {
      const timer = setTimeout(() => this.slice(), afterMs);
      this.nextSlice = { isWait, cancel: () => clearTimeout(timer) };
    } else {
      const immediate = setImmediate(() => this.slice());
      this.nextSlice = { isWait, cancel: () => clearImmediate(immediate) };
    }
  }

  private slice(): void {
    const { backlog, subscriptions } = this;
    const { changes, settling } = this.shared;
    const deadline = performance.now() + SLICE_MS;
    const hasWork = (): boolean =>
      subscriptions.hasNotices || backlog.rescan.length + backlog.baseline.length > 0;
    this.nextSlice = { isWait: false, cancel: () => undefined };

    subscriptions.catchUp();
    const hadWork = hasWork();
    this.inspectNoticed(deadline);
    do (backlog.rescan.pop() ?? backlog.baseline.pop())?.();
    while (hasWork() && performance.now() < deadline);
    settling.lookAtDue();

    // While behind, the other half of a rename may still be in the queue.
    changes.confirmDepartures(hasWork() ? 2000 : undefined);
    this.emit();
    if (backlog.rescan.length + backlog.baseline.length === 0) {
      for (const done of this.waitingForScan.splice(0)) done();
    }

    if (!hadWork) this.pace.idled();
    if (this.options.kernel) this.options.kernel.restMs = this.pace.restMs;
    this.nextSlice = undefined;
    if (hasWork()) this.schedule();
    else if (hadWork) this.schedule(this.pace.restMs);
    else if (changes.hasDepartures || settling.size > 0) this.schedule(WAITING_MS, true);
  }

  private inspectNoticed(deadline: number): void {
    const { rescan } = this.backlog;
    const { changes, settling } = this.shared;
    for (const [folder, name] of this.subscriptions.noticed()) {
      const waiting = rescan.length;
      folder.inspect(name);
      for (let n = 0; n < PROMPT_ENTRIES && rescan.length > waiting; n++) rescan.pop()?.();
      // At once, because every moment before a suspension may cost a file.
      this.pace.looked(this.emit(), changes.hasDepartures || settling.size > 0);
      if (performance.now() > deadline) return;
    }
  }

  private emit(): FileEvent[] {
    const events = this.shared.changes.take();
    if (events.length > 0) this.options.onEvents(events);
    return events;
  }

  private recoverFromOverflow(): void {
    const { overflowedAt } = this;
    // The time stays as it is for a while, or a storm would be announced again every moment.
    if (!overflowedAt || Date.now() - overflowedAt.getTime() > 60_000)
      this.overflowedAt = new Date();
    for (const root of this.roots.values()) this.later('rescan', () => root.scan('rescan'));
  }

  private followMounts(): void {
    for (const point of new Set<RawPath>(this.mounts.changes())) {
      for (const root of this.roots.values()) {
        root.restartAt(isWithin(root.path, point) ? root.path : point);
      }
    }
  }

  private retry(): void {
    if (this.backlog.baseline.length > 0) return;
    for (const folder of [...this.shared.problems.keys()].slice(0, MOST_PROBLEMS)) folder.retry();
    this.schedule();
  }
}
