import fs from 'node:fs';
import { sep } from 'node:path';
import { errorCode } from '../failure';
import type { RawChange } from '../platform/file-sensor';
import type { StoredEntry } from '../platform/file-system';
import type { KnownProcess } from '../platform/processes';
import { toBytes, toText, type RawPath } from '../platform/raw-path';
import type { Baseline } from './baseline';
import type { FileLocation } from './event-builder';
import { FolderFiles } from './folder-files';
import { folderProblem, unreadableFileProblem } from './problems';
import type { Root, Scan, SensorContext } from './sensor-context';

const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);
const RECENT_MS = 60 * 60_000;
export const VERSION_STORES = ['.git', '.hg', '.svn', '.jj', '.bzr'];

/** For the files of a folder that left in one piece. */
const MOVED: RawChange = { actors: [], written: false, removal: 'moved' };

/** One folder: its watch, and which of its entries are files and which are folders. */
export class WatchedFolder {
  private readonly files: FolderFiles;
  private readonly children = new Map<RawPath, WatchedFolder>();
  private unsubscribe: (() => void) | undefined;
  private device: number | undefined;
  private bornMs = 0;
  private holdsVersionStore = false;
  private creator: KnownProcess | undefined;
  private closed = false;

  constructor(
    readonly path: RawPath,
    readonly root: Root,
    private readonly context: SensorContext,
    private readonly parent?: WatchedFolder,
  ) {
    this.files = new FolderFiles(this, context);
  }

  get isClosed(): boolean {
    return this.closed;
  }

  get isWatched(): boolean {
    return this.unsubscribe !== undefined;
  }

  private get isVersioned(): boolean {
    return this.holdsVersionStore || (this.parent?.isVersioned ?? false);
  }

  knows(name: RawPath): boolean {
    return this.files.has(name) || this.children.has(name);
  }

  /** The one process that wrote an entry. What is only listed is attributed to the folder's creator. */
  soleWriterOf(change: RawChange | undefined): KnownProcess | undefined {
    if (!change) return this.creator;
    const { actors, creator, remover, closer } = change;
    const writer = creator ?? actors[0] ?? closer;
    return actors.every((actor) => actor === writer || actor === remover) ? writer : undefined;
  }

  /** Watches first and lists second, so that no file falls between the two. */
  scan(reason: Scan): void {
    if (this.closed) return;
    this.context.problems.delete(this);
    // A watch dies with its folder, and a new folder of the same name can look just like it.
    const previous = this.unsubscribe;
    this.unsubscribe = undefined;
    try {
      const { dev, birthtimeMs } = fs.lstatSync(toBytes(this.path));
      // The files of a file system that was mounted over, or unmounted, were not deleted.
      const remounted = (this.device ?? dev) !== dev;
      if (remounted) this.empty(false);
      [this.device, this.bornMs] = [dev, birthtimeMs];
      this.unsubscribe = this.context.subscribe(this, dev);
      const listed = fs.readdirSync(toBytes(this.path), 'latin1');
      this.holdsVersionStore = VERSION_STORES.some((name) => listed.includes(name));
      for (const name of new Set([...this.files.names(), ...this.children.keys(), ...listed])) {
        this.context.enqueue(this, name, remounted ? 'baseline' : reason);
      }
    } catch (error) {
      this.fail(error);
    } finally {
      previous?.();
    }
  }

  /** Takes a new baseline of the folder at this path, if that is this one or below it. */
  restartAt(path: RawPath): void {
    if (path === this.path) {
      this.empty(false);
      this.scan('baseline');
    } else if (path.startsWith(this.pathOf(''))) {
      const [name = ''] = path.slice(this.pathOf('').length).split(sep);
      this.children.get(name)?.restartAt(path);
    }
  }

  /** Tries again what failed here, without going through the healthy folders below. */
  retry(): void {
    if (!this.isWatched) return this.scan('baseline');
    this.context.problems.delete(this);
    try {
      for (const name of fs.readdirSync(toBytes(this.path), 'latin1')) {
        if (!this.children.has(name) && !this.files.wasRead(name)) {
          this.inspect(name, 'baseline');
        }
      }
    } catch (error) {
      this.fail(error);
    }
  }

  /** Inspects an entry, because the system named it or because its folder was listed. */
  inspect(name: RawPath, reason: Scan = 'rescan'): void {
    const { copies } = this.context;
    const change = this.context.takeChange(this, name);
    if (this.closed || (reason === 'rescan' && copies.postpones(this, name, change))) return;
    this.compare(name, reason, copies.take(this, name, change));
  }

  /** Compares an entry with its baseline, now. */
  compare(name: RawPath, reason: Scan, change: RawChange | undefined): void {
    const path = this.pathOf(name);
    if (this.context.isExcluded(path)) {
      this.dropChild(name, false);
      return this.files.drop(name, false);
    }
    try {
      // If the agent is behind, the path may lead into the next copy by now, which has its own change.
      const isGone = this.creator && change?.isGone && this.context.copies.isBehind;
      let stats = isGone ? undefined : fs.lstatSync(toBytes(path), { throwIfNoEntry: false });
      const stored = stats && this.storedEntry(name, stats, change);
      if (stored && stored.name !== name) {
        // Either the letter case of its name has changed, or a writer has spelled it another way.
        this.dropChild(name, true, MOVED);
        this.files.drop(name, true, change);
        return this.compare(stored.name, reason, change);
      }
      // A link is followed only into a volume that is mounted there.
      if (stats && stored?.isLink && this.liesOn(stats.dev)) stats = undefined;
      if (!stats?.isFile()) this.context.lockedFiles.release(path);
      if (stats && VERSION_STORES.includes(name)) this.holdsVersionStore = true;
      if (!stats && change && !this.files.has(name) && !this.children.has(name)) {
        this.context.events.removed({ ...this.locationOf(name), recent: true }, undefined, change);
      }
      if (!stats?.isDirectory() && this.children.has(name)) {
        // A btrfs snapshot is removed in one piece, and its files live on in their subvolume.
        const isSubvolume = (this.children.get(name)?.device ?? this.device) !== this.device;
        const isDeleted = change?.removal === 'deleted' && !isSubvolume;
        this.dropChild(name, true, isDeleted ? undefined : { ...MOVED, movers: change?.actors });
      }
      if (!stats?.isFile()) this.files.drop(name, true, change);

      if (stats?.isDirectory()) this.child(name, change).scan(change ? 'rescan' : reason);
      if (stats?.isFile()) this.files.inspect(name, stats, reason, change);
    } catch (error) {
      this.cannotRead(error);
    }
  }

  /** Stops watching. With `gone`, the files are reported as having left. */
  close(gone: boolean, move?: RawChange): void {
    this.empty(gone, move);
    this.unsubscribe?.();
    this.unsubscribe = undefined;
    this.context.problems.delete(this);
    this.closed = true;
  }

  fail(error: unknown): void {
    this.unsubscribe?.();
    this.unsubscribe = undefined;
    const folder = toText(this.path);
    const gone = GONE.has(errorCode(error) ?? '');
    if (gone) this.empty(true, MOVED);
    // Folders come and go all the time. Only the top one is expected to stay.
    if (gone && this.parent) return;
    const { watcher, problems } = this.context;
    problems.set(this, watcher.limitProblem(folder, error) ?? folderProblem(folder, error));
  }

  cannotRead(error: unknown): void {
    if (GONE.has(errorCode(error) ?? '')) return;
    this.context.problems.set(this, unreadableFileProblem(toText(this.path), error));
  }

  pathOf(name: RawPath): RawPath {
    return this.path.endsWith(sep) ? this.path + name : this.path + sep + name;
  }

  locationOf(name: RawPath, file?: Baseline): FileLocation {
    const isRecent = (bornMs = 0): boolean | undefined =>
      bornMs ? bornMs >= this.root.watchedSince && Date.now() - bornMs < RECENT_MS : undefined;
    return {
      path: toText(this.pathOf(name)),
      folder: this.root.path,
      recent: isRecent(file?.bornMs),
      recent_folder: isRecent(this.bornMs),
      versioned: this.isVersioned,
    };
  }

  /** A file that is known under this name, and was not removed, needs no look-up. */
  private storedEntry(name: RawPath, stats: fs.Stats, change?: RawChange): StoredEntry | undefined {
    const isInDoubt = change && (change.mayBeRemoved === true || !this.knows(name));
    if (!stats.isDirectory() && !(stats.isFile() && isInDoubt)) return undefined;
    return this.context.fileSystem.storedEntry?.(this.pathOf(name));
  }

  /** Whether this folder, or one above it, is on that device. */
  private liesOn(device: number): boolean {
    return this.device === device || (this.parent?.liesOn(device) ?? false);
  }

  private child(name: RawPath, change: RawChange | undefined): WatchedFolder {
    const child =
      this.children.get(name) ??
      new WatchedFolder(this.pathOf(name), this.root, this.context, this);
    child.creator = change ? (change.creator ?? child.creator) : this.creator;
    this.children.set(name, child);
    return child;
  }

  /** A file that was deleted has a change of its own, and one that left with its folder has none. */
  private empty(gone: boolean, move?: RawChange): void {
    this.context.copies.forget(this);
    for (const name of this.files.names()) {
      this.files.drop(name, gone, this.context.takeChange(this, name) ?? move);
    }
    for (const name of this.children.keys()) this.dropChild(name, gone, move);
  }

  private dropChild(name: RawPath, gone: boolean, move?: RawChange): void {
    this.children.get(name)?.close(gone, move);
    this.children.delete(name);
  }
}
