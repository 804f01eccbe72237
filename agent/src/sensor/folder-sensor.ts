import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWithin } from '../paths';
import type { FolderWatcher } from '../platform/file-sensor';
import type { Platform } from '../platform/platform';
import { toRaw, toText, type RawPath } from '../platform/raw-path';
import { BatchDelay } from './batch-delay';
import { BulkCopies } from './bulk-copies';
import { ChangeQueue } from './change-queue';
import { CpuBudget } from './cpu-budget';
import { EventBuilder } from './event-builder';
import { excluder } from './exclusions';
import { LockedFiles } from './locked-files';
import { OpenWrites } from './open-writes';
import { MANY_LOCKED_FILES, overflowProblem, UNREAD_COPIES } from './problems';
import type { Root, Scan, SensorContext } from './sensor-context';
import type { WatchedFolder } from './watched-folder';
import { WatchedRoots } from './watched-roots';

const MAX_FILES = 1_000_000;
export const MAX_PROBLEMS = 100;
/** Work is done in slices, so that polls and reports go on during a long scan. */
const SLICE_MS = 10;
/** What a slice adds for copies that were left unread, and so the most that they delay an alert. */
const COPIES_MS = 2;
/** While copies wait there are always new changes, and waking for them is most of the cost. */
const COPYING_DELAY_MS = 8;
/** The interval while only waiting for a file to be closed, or to appear under a new name. */
const WAITING_MS = 50;
/** So many entries of a new folder are read at once, as a copy there may explain a deletion. */
const PROMPT_ENTRIES = 200;
/** Copies that have waited for longer to be read are a gap in coverage. */
const MAX_UNREAD_MS = 5000;
/** Every profile on Windows has some files that are always locked. */
const MAX_LOCKED_FILES = 500;
const RETRY_MS = 10_000;
const OVERFLOW_SHOWN_MS = 15 * 60_000;

export interface SensorOptions {
  watcher: FolderWatcher;
  /** Exact paths that are never watched. */
  excluded: string[];
  onEvents(events: FileEvent[]): void;
  /** A write by a named process that the rules cannot judge, or not yet. It may be damage. */
  onUnscoredWrite?(event: FileEvent): void;
  /** A watched path leads to another folder or to none, or that folder's first scan has ended. */
  onFoldersChange?(): void;
  /** A folder is now watched. Returns what to call when that ends. */
  onFolder?(path: RawPath, device: number): () => void;
  /** Whether opens are held, so that one of a reserved file would wait. */
  isGuarded?(): boolean;

  maxFiles?: number;
  budget?: Pick<CpuBudget, 'isSpent' | 'update'>;
}

/** Watches trees of folders, with one watch per folder, and reports what happens to their files. */
export class FolderSensor {
  private readonly roots: WatchedRoots;
  private readonly context: SensorContext;
  private readonly queue: ChangeQueue;
  private readonly backlog: Record<Scan, (() => void)[]> = { rescan: [], baseline: [] };
  private readonly toListAgain = new Set<WatchedFolder>();
  private readonly batchDelay = new BatchDelay();
  private readonly retryTimer = setInterval(() => this.retry(), RETRY_MS);
  private exclusions: string[] = [];
  private isExcludedByPolicy = excluder([]);
  private hasExcluded = false;
  private overflowedAt: Date | undefined;
  private nextSlice: { isWait: boolean; cancel(): void } | undefined;
  private waitingForScan: (() => void)[] = [];
  private closed = false;

  constructor(
    { processes, fileSystem }: Pick<Platform, 'processes' | 'fileSystem'>,
    private readonly options: SensorOptions,
  ) {
    const { watcher } = options;
    // A link may come to lead below these.
    const forbidden = [...watcher.virtualFolders, ...options.excluded].map(toRaw);
    const excluded = [...forbidden, ...watcher.deviceFolders.map(toRaw)];
    this.queue = new ChangeQueue(watcher, {
      onChange: () => this.schedule(),
      onSelf: (folder) => {
        // Any other folder is reported by its parent.
        if (!this.roots.has(toText(folder.path))) return;
        this.later('rescan', () => {
          this.roots.followPathsTo(folder.root.path);
          folder.scan('rescan');
        });
      },
      onUnnamed: (folder) => {
        if (this.toListAgain.has(folder)) return;
        this.toListAgain.add(folder);
        this.later('rescan', () => {
          this.toListAgain.delete(folder);
          folder.scan('rescan');
        });
      },
      onOverflow: () => this.recoverFromOverflow(),
    });
    this.context = {
      watcher,
      fileSystem,
      events: new EventBuilder(),
      openWrites: new OpenWrites(processes),
      lockedFiles: new LockedFiles(),
      copies: new BulkCopies(processes, options.budget ?? new CpuBudget()),
      problems: new Map(),
      files: { count: 0, limit: options.maxFiles ?? MAX_FILES },
      onUnscoredWrite: (event) => options.onUnscoredWrite?.(event),
      isReserved: (file) => (options.isGuarded?.() ?? false) && fileSystem.isReserved(file),
      isExcluded: (path) => {
        if (excluded.includes(path)) return true;
        const isExcluded = this.isExcludedByPolicy(path);
        this.hasExcluded ||= isExcluded;
        return isExcluded;
      },
      subscribe: (folder, device) => {
        if (forbidden.some((path) => isWithin(folder.path, path)))
          throw new Error("it belongs to the kernel or to the agent's own state");
        const ends = [
          this.queue.subscribe(folder, device),
          options.onFolder?.(folder.path, device),
        ];
        return () => ends.forEach((end) => end?.());
      },
      takeChange: (folder, name) => this.queue.take(folder, name),
      enqueue: (folder, name, scan) => this.later(scan, () => folder.inspect(name, scan)),
    };
    this.roots = new WatchedRoots(this.context, this.queue, {
      onRenewed: () => this.schedule(),
      onChange: () => options.onFoldersChange?.(),
    });
  }

  /** Epoch milliseconds since when every file has had a baseline. Infinite during a first scan. */
  get watchingSince(): number {
    return this.roots.watchingSince;
  }

  get fileCount(): number {
    return this.context.files.count;
  }

  get coverage(): Coverage {
    const { overflowedAt } = this;
    const { watcher } = this.options;
    const overflowed = overflowedAt && Date.now() - overflowedAt.getTime() < OVERFLOW_SHOWN_MS;
    return {
      sensor: watcher.name,
      folders: this.roots.watchedPaths,
      problems: [
        ...(overflowed ? [overflowProblem(overflowedAt, watcher.overflowRemedy)] : []),
        ...this.roots.problems,
        ...(this.context.copies.longestWaitMs > MAX_UNREAD_MS ? [UNREAD_COPIES] : []),
        ...(this.context.lockedFiles.longLockedCount > MAX_LOCKED_FILES ? [MANY_LOCKED_FILES] : []),
        ...watcher.problems,
        ...this.context.problems.values(),
      ].slice(0, MAX_PROBLEMS),
    };
  }

  /** The policy's exclusions, if they have left anything out. */
  get exclusionsInEffect(): string[] {
    return this.hasExcluded ? this.exclusions : [];
  }

  /** Whether every change so far has been reported. */
  hasCaughtUp(): boolean {
    const { events, copies } = this.context;
    if (!this.closed) this.options.watcher.drain();
    if (!copies.isEmpty) return false;
    return !this.queue.hasChanges && !events.hasPendingRemovals && !this.backlog.rescan.length;
  }

  /** Reports the changes so far at once, for a writer that waits. */
  inspectNow(): void {
    if (this.closed) return;
    this.queue.catchUp();
    this.inspectQueued(performance.now() + WAITING_MS);
  }

  isExcluded(path: string): boolean {
    return this.context.isExcluded(toRaw(path));
  }

  /**
   * Watches the folders that these absolute paths lead to, now and later. With `skipsAbsent`, a
   * path that leads to none is no problem. Resolves once every file has a baseline.
   */
  watch(paths: string[], exclusions: string[] = [], skipsAbsent = false): Promise<void> {
    const onThisHost = (text: string): string =>
      this.context.fileSystem.configuredPath?.(text) ?? text;
    const excludesOthers = exclusions.join('\0') !== this.exclusions.join('\0');
    [this.exclusions, this.isExcludedByPolicy] = [exclusions, excluder(exclusions.map(onThisHost))];
    if (excludesOthers) this.hasExcluded = false;
    const kept = this.roots.follow(paths.map(onThisHost), skipsAbsent);
    if (excludesOthers) for (const root of kept) root.scan('baseline');
    return new Promise((done) => this.waitingForScan.push(done));
  }

  /** Reports the changes so far, and stops. */
  close(): void {
    if (this.closed) return;
    this.queue.catchUp();
    this.inspectQueued(performance.now() + 1000);
    this.context.openWrites.recheckDue(true);
    this.context.events.confirmRemovals(0);
    this.closed = true;
    this.emit();
    clearInterval(this.retryTimer);
    this.nextSlice?.cancel();
    this.roots.close();
  }

  private later(scan: Scan, work: () => void): void {
    this.backlog[scan].push(work);
    this.schedule();
  }

  /** New work cuts a wait short, but not a batching delay. */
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
    const { backlog, queue } = this;
    const { events, openWrites, copies } = this.context;
    const deadline = performance.now() + SLICE_MS;
    const hasWork = (): boolean =>
      queue.hasChanges || backlog.rescan.length + backlog.baseline.length > 0;
    this.nextSlice = { isWait: false, cancel: () => undefined };

    copies.update();
    queue.catchUp();
    const hadWork = hasWork();
    this.inspectQueued(deadline);
    do (backlog.rescan.pop() ?? backlog.baseline.pop())?.();
    while (hasWork() && performance.now() < deadline);
    this.readCopies();
    openWrites.recheckDue();

    // While behind, the other half of a rename may still be in the queue.
    events.confirmRemovals(hasWork() ? 2000 : undefined);
    this.emit();
    if (backlog.rescan.length + backlog.baseline.length === 0) {
      this.roots.noteScansDone();
      for (const done of this.waitingForScan.splice(0)) done();
    }

    if (!hadWork) this.batchDelay.noteIdle();
    const delayMs = copies.isEmpty ? this.batchDelay.delayMs : COPYING_DELAY_MS;
    this.options.watcher.setDelay(delayMs);
    this.nextSlice = undefined;
    if (hasWork() || copies.isDue) this.schedule();
    else if (hadWork) this.schedule(delayMs);
    else if (this.isVerdictPending) this.schedule(WAITING_MS, true);
  }

  private get isVerdictPending(): boolean {
    const { events, openWrites, copies } = this.context;
    return events.hasPendingRemovals || openWrites.size > 0 || !copies.isEmpty;
  }

  private readCopies(): void {
    const { rescan } = this.backlog;
    const { copies } = this.context;
    const deadline = performance.now() + COPIES_MS;
    const waiting = rescan.length;
    while (copies.isDue && performance.now() < deadline) {
      copies.readNext(() => {
        while (rescan.length > waiting) rescan.pop()?.();
      });
      this.emit();
    }
  }

  private inspectQueued(deadline: number): void {
    const { rescan } = this.backlog;
    const checked = new Set<Root>();
    for (const { folder, name } of this.queue.entries()) {
      // Or the files of a folder that has just been replaced would seem deleted.
      if (!checked.has(folder.root)) this.roots.followPathsTo(folder.root.path);
      checked.add(folder.root);
      const waiting = rescan.length;
      folder.inspect(name);
      for (let n = 0; n < PROMPT_ENTRIES && rescan.length > waiting; n++) rescan.pop()?.();
      // At once, because every moment before a suspension may cost a file.
      this.batchDelay.noteInspection(this.emit(), this.isVerdictPending);
      if (performance.now() > deadline) return;
    }
  }

  private emit(): FileEvent[] {
    const events = this.context.copies.inOrder(this.context.events.take(), !this.closed);
    for (const event of events) {
      if (event.kind === 'file.deleted' && !event.recent)
        event.last_deletion_at = this.queue.lastDeletionAt();
    }
    if (events.length > 0) this.options.onEvents(events);
    return events;
  }

  private recoverFromOverflow(): void {
    const { overflowedAt } = this;
    // The time stays as it is for a while, or a storm would be logged again every moment.
    if (!overflowedAt || Date.now() - overflowedAt.getTime() > 60_000)
      this.overflowedAt = new Date();
    for (const root of this.roots.all) this.later('rescan', () => root.scan('rescan'));
  }

  private retry(): void {
    if (this.backlog.baseline.length > 0) return;
    for (const folder of [...this.context.problems.keys()].slice(0, MAX_PROBLEMS)) folder.retry();
    this.schedule();
  }
}
