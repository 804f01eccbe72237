import { isWithin } from '../paths';
import type { Problem } from '../platform/file-sensor';
import { toRaw } from '../platform/raw-path';
import type { ChangeQueue } from './change-queue';
import { replacedProblem } from './problems';
import type { SensorContext } from './sensor-context';
import { WatchedFolder } from './watched-folder';
import { WatchedPaths } from './watched-paths';

const MOUNT_CHECK_MS = 2000;

export interface RootsListener {
  /** The roots were checked against the paths, which may have started scans. */
  onRenewed(): void;
  /** A watched path leads to another folder or to none, or that folder's first scan has ended. */
  onChange(): void;
}

/** The tops of the watched trees. They follow the watched paths through links, swaps and mounts. */
export class WatchedRoots {
  /** When the last new root's first scan ended. Infinite until then. */
  watchingSince = Infinity;
  private readonly roots = new Map<string, WatchedFolder>();
  /** Of each root, as `WatchedPaths` gives it. */
  private identities = new Map<string, string>();
  /** Roots that have taken another's place, until their files have a baseline. */
  private readonly replacements = new Set<string>();
  private paths: WatchedPaths | undefined;
  private skipsAbsent = false;
  private readonly timer = setInterval(() => this.followMounts(), MOUNT_CHECK_MS);

  constructor(
    private readonly context: SensorContext,
    private readonly queue: ChangeQueue,
    private readonly listener: RootsListener,
  ) {}

  get all(): WatchedFolder[] {
    return [...this.roots.values()];
  }

  get watchedPaths(): string[] {
    return [...this.roots].filter(([, root]) => root.isWatched).map(([path]) => path);
  }

  get problems(): Problem[] {
    return [...this.replacements].map(replacedProblem);
  }

  has(path: string): boolean {
    return this.roots.has(path);
  }

  /** Follows these paths from now on. Returns the roots that stay, which are not scanned again. */
  follow(paths: string[], skipsAbsent: boolean): WatchedFolder[] {
    this.skipsAbsent = skipsAbsent;
    this.paths?.close();
    this.paths = new WatchedPaths(paths, this.context.watcher, () => this.followPaths());
    const added = this.renewRoots();
    return [...this.roots].filter(([path]) => !added.includes(path)).map(([, root]) => root);
  }

  /** Checks at once whether the paths that led to this root still do. */
  followPathsTo(root: string): void {
    if (this.paths?.movesFrom(root).length) this.followPaths();
  }

  /** To be called whenever no scan is pending. */
  noteScansDone(): void {
    if (this.watchingSince === Infinity) this.watchingSince = Date.now();
    if (this.replacements.size === 0) return;
    this.replacements.clear();
    this.listener.onChange();
  }

  close(): void {
    clearInterval(this.timer);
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
      const root = new WatchedFolder(toRaw(path), { path, watchedSince: Date.now() }, this.context);
      this.roots.set(path, root);
      this.watchingSince = Infinity;
      root.scan('baseline');
    }
    this.listener.onRenewed();
    return added;
  }

  /** The files of a folder that is no longer at its path were not deleted, unless the system said so. */
  private followPaths(): void {
    this.queue.catchUp();
    for (const path of this.roots.keys()) {
      const [now] = this.paths?.movesFrom(path) ?? [];
      // What happens to the folder that a link used to lead to is no longer reported.
      if (!now || (!now.isAbsent && now.path !== path)) continue;
      for (const { folder, name } of this.queue.removalsBelow(path)) folder.inspect(name);
    }
    this.paths?.refresh();
    for (const path of this.renewRoots()) {
      if (this.roots.get(path)?.isWatched) this.replacements.add(path);
    }
    this.listener.onChange();
  }

  private followMounts(): void {
    for (const point of new Set(this.context.watcher.changedMounts())) {
      for (const root of this.roots.values()) {
        root.restartAt(isWithin(root.path, point) ? root.path : point);
      }
    }
  }
}
