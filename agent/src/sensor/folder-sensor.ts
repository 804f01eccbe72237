import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWithin } from '../paths';
import type { FolderWatcher } from '../platform/file-sensor';
import type { Platform } from '../platform/platform';
import { toRaw, toText, type RawPath } from '../platform/raw-path';
import { BulkCopies } from './bulk-copies';
import { ChangeQueue } from './change-queue';
import { CpuBudget } from './cpu-budget';
import { EventBuilder } from './event-builder';
import { excluder } from './exclusions';
import { InspectionLoop } from './inspection-loop';
import { LockedFiles } from './locked-files';
import { OpenWrites } from './open-writes';
import { MANY_LOCKED_FILES, overflowProblem, UNREAD_COPIES } from './problems';
import type { SensorContext } from './sensor-context';
import type { WatchedFolder } from './watched-folder';
import { WatchedRoots } from './watched-roots';

const MAX_FILES = 1_000_000;
export const MAX_PROBLEMS = 100;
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
  private readonly loop: InspectionLoop;
  private readonly toListAgain = new Set<WatchedFolder>();
  private readonly retryTimer = setInterval(() => this.retry(), RETRY_MS);
  private exclusions: string[] = [];
  private isExcludedByPolicy = excluder([]);
  private hasExcluded = false;
  private overflowedAt: Date | undefined;

  constructor(
    { processes, fileSystem }: Pick<Platform, 'processes' | 'fileSystem'>,
    private readonly options: SensorOptions,
  ) {
    const { watcher } = options;
    // A link may come to lead below these.
    const forbidden = [...watcher.virtualFolders, ...options.excluded].map(toRaw);
    const excluded = [...forbidden, ...watcher.deviceFolders.map(toRaw)];
    const queue = new ChangeQueue(watcher, {
      onChange: () => this.loop.wake(),
      onSelf: (folder) => {
        // Any other folder is reported by its parent.
        if (!this.roots.has(toText(folder.path))) return;
        this.loop.later('rescan', () => {
          this.roots.followPathsTo(folder.root.path);
          folder.scan('rescan');
        });
      },
      onUnnamed: (folder) => {
        if (this.toListAgain.has(folder)) return;
        this.toListAgain.add(folder);
        this.loop.later('rescan', () => {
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
        const ends = [queue.subscribe(folder, device), options.onFolder?.(folder.path, device)];
        return () => ends.forEach((end) => end?.());
      },
      takeChange: (folder, name) => queue.take(folder, name),
      enqueue: (folder, name, scan) => this.loop.later(scan, () => folder.inspect(name, scan)),
    };
    this.roots = new WatchedRoots(this.context, queue, {
      onRenewed: () => this.loop.wake(),
      onChange: () => options.onFoldersChange?.(),
    });
    this.loop = new InspectionLoop(this.context, queue, this.roots, (events) =>
      options.onEvents(events),
    );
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
    return this.loop.hasCaughtUp();
  }

  /** Reports the changes so far at once, for a writer that waits. */
  inspectNow(): void {
    this.loop.inspectNow();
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
    return this.loop.scansDone();
  }

  /** Reports the changes so far, and stops. */
  close(): void {
    if (this.loop.isClosed) return;
    this.loop.close();
    clearInterval(this.retryTimer);
    this.roots.close();
  }

  private recoverFromOverflow(): void {
    const { overflowedAt } = this;
    // The time stays as it is for a while, or a storm would be logged again every moment.
    if (!overflowedAt || Date.now() - overflowedAt.getTime() > 60_000)
      this.overflowedAt = new Date();
    for (const root of this.roots.all) this.loop.later('rescan', () => root.scan('rescan'));
  }

  private retry(): void {
    if (this.loop.isTakingBaselines) return;
    for (const folder of [...this.context.problems.keys()].slice(0, MAX_PROBLEMS)) folder.retry();
    this.loop.wake();
  }
}
