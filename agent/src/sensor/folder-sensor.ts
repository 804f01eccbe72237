import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { isWithin } from '../paths';
import { BulkCopies } from './bulk-copies';
import { Changes } from './changes';
import { CpuBudget } from './cpu-budget';
import { excluder } from './exclusions';
import type { Kernel } from './kernel/kernel';
import { Mounts } from './mounts';
import { Pace } from './pace';
import { overflowProblem, replacedProblem, UNREAD_COPIES } from './problems';
import { toRaw, toText, type RawPath } from './raw-path';
import { Settling } from './settling';
import { Subscriptions } from './subscriptions';
import type { Root, Scan, Surroundings } from './surroundings';
import { WatchedFolder } from './watched-folder';
import { WatchedPaths } from './watched-paths';

const MOST_FILES = 1_000_000;
export const MOST_PROBLEMS = 100;
/** Work is done in slices, so that polls and reports go on during a long scan. */
const SLICE_MS = 10;
/** What a slice adds for copies that were left unread, and so the most that they delay an alert. */
const COPIES_MS = 2;
/** While copies wait there is always news, and waking for it is most of the cost. */
const COPYING_REST_MS = 8;
/** The pace while only waiting for a file to settle or to turn up. */
const WAITING_MS = 50;
/** So many entries of a new folder are read at once, as a copy there may explain a deletion. */
const PROMPT_ENTRIES = 200;
/** Copies that have waited for longer to be read are a gap in coverage. */
const MAX_UNREAD_MS = 5000;
const MOUNT_CHECK_MS = 2000;
const RETRY_MS = 10_000;
const OVERFLOW_SHOWN_MS = 15 * 60_000;
/** Their files are views of the kernel, and reading some has effects. */
const SYSTEM_FOLDERS = ['/proc', '/sys', '/dev'];

export interface SensorOptions {
  /** Exact paths that are never watched. */
  excluded: string[];
  onEvents(events: FileEvent[]): void;
  /** A write by a named process that the rules cannot judge, or not yet. It may be damage. */
  onUnscoredWrite?(event: FileEvent): void;
  /** A watched path leads to another folder or to none, or that folder's first scan has ended. */
  onFoldersChange?(): void;
  /** With it, events name their process. */
  kernel?: Kernel;
  mostFiles?: number;
  budget?: Pick<CpuBudget, 'isSpent' | 'update'>;
}

/** Watches trees of folders, with one mark or watch per folder, and reports what files do. */
export class FolderSensor {
  readonly name: 'fanotify' | 'folder-watch';
  /** Epoch milliseconds since when every file has had a baseline. Infinite during a first scan. */
  watchingSince = Infinity;
  private readonly roots = new Map<string, WatchedFolder>();
  /** Of each root, as `WatchedPaths` gives it. */
  private identities = new Map<string, string>();
  /** Roots that have taken another's place, until their files have a baseline. */
  private readonly replacements = new Set<string>();
  private paths: WatchedPaths | undefined;
  private skipsAbsent = false;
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
  private hasExcluded = false;
  private overflowedAt: Date | undefined;
  private nextSlice: { isWait: boolean; cancel(): void } | undefined;
  private waitingForScan: (() => void)[] = [];
  private closed = false;

  constructor(private readonly options: SensorOptions) {
    const excluded = [...SYSTEM_FOLDERS, ...options.excluded].map(toRaw);
    // A link may come to lead below these. /dev/shm holds ordinary files.
    const forbidden = excluded.filter((path) => path !== '/dev');
    this.name = options.kernel ? 'fanotify' : 'folder-watch';
    this.subscriptions = new Subscriptions(options.kernel, {
      onNotice: () => this.schedule(),
      onSelf: (folder) => {
        // Any other folder has a parent to tell of it.
        if (!this.roots.has(toText(folder.path))) return;
        this.later('rescan', () => {
          this.followPathsTo(folder.root.path);
          folder.scan('rescan');
        });
      },
      onOverflow: () => this.recoverFromOverflow(),
    });
    this.shared = {
      changes: new Changes(),
      settling: new Settling(),
      copies: new BulkCopies(options.budget ?? new CpuBudget()),
      problems: new Map(),
      files: { count: 0, limit: options.mostFiles ?? MOST_FILES },
      onUnscoredWrite: (event) => options.onUnscoredWrite?.(event),
      isExcluded: (path) => {
        if (excluded.includes(path)) return true;
        const isExcluded = this.isExcludedByPolicy(path);
        this.hasExcluded ||= isExcluded;
        return isExcluded;
      },
      subscribe: (folder, device) => {
        if (forbidden.some((path) => isWithin(folder.path, path)))
          throw new Error("it belongs to the kernel or to the agent's own state");
        return this.subscriptions.subscribe(folder, device);
      },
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
        ...[...this.replacements].map(replacedProblem),
        ...(this.shared.copies.longestWaitMs > MAX_UNREAD_MS ? [UNREAD_COPIES] : []),
        ...this.subscriptions.problems,
        ...this.shared.problems.values(),
      ].slice(0, MOST_PROBLEMS),
    };
  }

  /** The policy's exclusions, if they have left anything out. */
  get exclusionsInEffect(): string[] {
    return this.hasExcluded ? this.exclusions : [];
  }

  /** Whether every change so far has been reported. */
  hasCaughtUp(): boolean {
    const { changes, copies } = this.shared;
    if (!this.closed) this.options.kernel?.drain();
    if (!copies.isEmpty) return false;
    return !this.subscriptions.hasNotices && !changes.hasDepartures && !this.backlog.rescan.length;
  }

  isExcluded(path: string): boolean {
    return this.shared.isExcluded(toRaw(path));
  }

  /**
   * Watches the folders that these absolute paths lead to, now and later. With `skipsAbsent`, a
   * path that leads to none is no problem. Resolves once every file has a baseline.
   */
  watch(paths: string[], exclusions: string[] = [], skipsAbsent = false): Promise<void> {
    const excludesOthers = exclusions.join('\0') !== this.exclusions.join('\0');
    [this.exclusions, this.isExcludedByPolicy] = [exclusions, excluder(exclusions)];
    if (excludesOthers) this.hasExcluded = false;
    this.skipsAbsent = skipsAbsent;
    this.paths?.close();
    this.paths = new WatchedPaths(paths, () => this.followPaths());
    const added = this.renewRoots();
    for (const [path, root] of this.roots) {
      if (excludesOthers && !added.includes(path)) root.scan('baseline');
    }
    return new Promise((done) => this.waitingForScan.push(done));
  }

  /** Reports what has been noticed so far, and stops. */
  close(): void {
    if (this.closed) return;
    this.subscriptions.catchUp();
    this.inspectNoticed(performance.now() + 1000);
    this.shared.settling.lookAtDue(true);
    this.shared.changes.confirmDepartures(0);
    this.closed = true;
    this.emit();
    for (const timer of this.timers) clearInterval(timer);
    this.nextSlice?.cancel();
    this.paths?.close();
    for (const root of this.roots.values()) root.close(false);
  }

  /** Makes the roots the outermost of the folders that the paths lead to. Returns the new ones. */
  private renewRoots(): string[] {
    const wanted = (this.paths?.destinations ?? []).filter(
      ({ isAbsent }) => !(isAbsent && this.skipsAbsent),
    );
    const outermost = wanted.filter(
      ({ path, isAbsent }) =>
        // A link that leads nowhere is a gap, even if the link itself is in a watched folder.
        isAbsent || !wanted.some((other) => other.path !== path && isWithin(path, other.path)),
    );
    const before = this.identities;
    this.identities = new Map(outermost.map(({ path, identity }) => [path, identity]));
    for (const [path, root] of this.roots) {
      if (this.identities.get(path) === before.get(path)) continue;
      root.close(false);
      this.roots.delete(path);
      this.replacements.delete(path);
    }
    // A mount that made a root new must not restart it a second time.
    this.followMounts();

    const added = [...this.identities.keys()].filter((path) => !this.roots.has(path));
    for (const path of added) {
      const root = new WatchedFolder(toRaw(path), { path, watchedSince: Date.now() }, this.shared);
      this.roots.set(path, root);
      this.watchingSince = Infinity;
      root.scan('baseline');
    }
    this.schedule();
    return added;
  }

  private followPathsTo(root: string): void {
    if (this.paths?.movesFrom(root).length) this.followPaths();
  }

  /** The files of a folder that is no longer at its path were not deleted, unless the system said so. */
  private followPaths(): void {
    this.subscriptions.catchUp();
    for (const path of this.roots.keys()) {
      const [now] = this.paths?.movesFrom(path) ?? [];
      // What happens to the folder that a link used to lead to is no longer ours to judge.
      if (!now || (!now.isAbsent && now.path !== path)) continue;
      for (const { folder, name } of this.subscriptions.departuresBelow(path)) folder.inspect(name);
    }
    this.paths?.refresh();
    for (const path of this.renewRoots()) {
      if (this.roots.get(path)?.isWatched) this.replacements.add(path);
    }
    this.options.onFoldersChange?.();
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
    const { changes, settling, copies } = this.shared;
    const deadline = performance.now() + SLICE_MS;
    const hasWork = (): boolean =>
      subscriptions.hasNotices || backlog.rescan.length + backlog.baseline.length > 0;
    this.nextSlice = { isWait: false, cancel: () => undefined };

    copies.update();
    subscriptions.catchUp();
    const hadWork = hasWork();
    this.inspectNoticed(deadline);
    do (backlog.rescan.pop() ?? backlog.baseline.pop())?.();
    while (hasWork() && performance.now() < deadline);
    this.readCopies();
    settling.lookAtDue();

    // While behind, the other half of a rename may still be in the queue.
    changes.confirmDepartures(hasWork() ? 2000 : undefined);
    this.emit();
    if (backlog.rescan.length + backlog.baseline.length === 0) {
      if (this.watchingSince === Infinity) this.watchingSince = Date.now();
      for (const done of this.waitingForScan.splice(0)) done();
      if (this.replacements.size > 0) {
        this.replacements.clear();
        this.options.onFoldersChange?.();
      }
    }

    if (!hadWork) this.pace.idled();
    const restMs = copies.isEmpty ? this.pace.restMs : COPYING_REST_MS;
    if (this.options.kernel) this.options.kernel.restMs = restMs;
    this.nextSlice = undefined;
    if (hasWork() || copies.isDue) this.schedule();
    else if (hadWork) this.schedule(restMs);
    else if (this.isVerdictPending) this.schedule(WAITING_MS, true);
  }

  private get isVerdictPending(): boolean {
    const { changes, settling, copies } = this.shared;
    return changes.hasDepartures || settling.size > 0 || !copies.isEmpty;
  }

  private readCopies(): void {
    const { rescan } = this.backlog;
    const { copies } = this.shared;
    const deadline = performance.now() + COPIES_MS;
    const waiting = rescan.length;
    while (copies.isDue && performance.now() < deadline) {
      copies.readNext(() => {
        while (rescan.length > waiting) rescan.pop()?.();
      });
      this.emit();
    }
  }

  private inspectNoticed(deadline: number): void {
    const { rescan } = this.backlog;
    const checked = new Set<Root>();
    for (const { folder, name } of this.subscriptions.noticed()) {
      // Or the files of a folder that has just been replaced would seem deleted.
      if (!checked.has(folder.root)) this.followPathsTo(folder.root.path);
      checked.add(folder.root);
      const waiting = rescan.length;
      folder.inspect(name);
      for (let n = 0; n < PROMPT_ENTRIES && rescan.length > waiting; n++) rescan.pop()?.();
      // At once, because every moment before a suspension may cost a file.
      this.pace.looked(this.emit(), this.isVerdictPending);
      if (performance.now() > deadline) return;
    }
  }

  private emit(): FileEvent[] {
    const events = this.shared.copies.inOrder(this.shared.changes.take(), !this.closed);
    for (const event of events) {
      if (event.kind === 'file.deleted' && !event.recent)
        event.last_deletion_at = this.subscriptions.lastDeletionAt();
    }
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
