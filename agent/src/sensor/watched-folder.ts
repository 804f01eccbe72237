import fs from 'node:fs';
import { looksHarmed, mayBeHalfWritten } from '@redoubt/detection';
import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import type { KnownProcess } from '../attribution/process-table';
import { errorCode } from '../failure';
import { Baselines, fingerprint, type Baseline } from './baseline';
import type { Place, Write } from './changes';
import { isCheckedOut } from './checkouts';
import { writersOf, type Notice } from './notice';
import { folderProblem, tooManyFilesProblem, unreadableFileProblem } from './problems';
import { toBytes, toText, type RawPath } from './raw-path';
import { readContent } from './read-content';
import type { Root, Scan, Surroundings } from './surroundings';

const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);
const RECENT_MS = 60 * 60_000;
export const VERSION_STORES = ['.git', '.hg', '.svn', '.jj', '.bzr'];

/** For the files of a folder that left in one piece. */
const MOVED: Notice = { actors: [], written: false, departure: 'moved' };

/** One folder: its watch, the baseline of its files, and the folders in it. */
export class WatchedFolder {
  private readonly files = new Baselines();
  private readonly children = new Map<RawPath, WatchedFolder>();
  private unsubscribe: (() => void) | undefined;
  private device: number | undefined;
  private bornMs = 0;
  private holdsVersionStore = false;
  private maker: KnownProcess | undefined;
  private closed = false;

  constructor(
    readonly path: RawPath,
    readonly root: Root,
    private readonly shared: Surroundings,
    private readonly parent?: WatchedFolder,
  ) {}

  get isWatched(): boolean {
    return this.unsubscribe !== undefined;
  }

  private get isVersioned(): boolean {
    return this.holdsVersionStore || (this.parent?.isVersioned ?? false);
  }

  knows(name: RawPath): boolean {
    return this.files.has(name) || this.children.has(name);
  }

  /** The one process that wrote an entry. What is only listed is presumed to be the folder's maker's. */
  soleWriterOf(notice: Notice | undefined): KnownProcess | undefined {
    if (!notice) return this.maker;
    const { actors, maker, remover, closer } = notice;
    const writer = maker ?? actors[0] ?? closer;
    return actors.every((actor) => actor === writer || actor === remover) ? writer : undefined;
  }

  /** Watches first and lists second, so that no file falls between the two. */
  scan(reason: Scan): void {
    if (this.closed) return;
    this.shared.problems.delete(this);
    // A watch dies with its folder, and a new folder of the same name can look just like it.
    const previous = this.unsubscribe;
    this.unsubscribe = undefined;
    try {
      const { dev, birthtimeMs } = fs.lstatSync(toBytes(this.path));
      // The files of a file system that was mounted over, or unmounted, were not deleted.
      const remounted = (this.device ?? dev) !== dev;
      if (remounted) this.empty(false);
      [this.device, this.bornMs] = [dev, birthtimeMs];
      this.unsubscribe = this.shared.subscribe(this, dev);
      const listed = fs.readdirSync(toBytes(this.path), 'latin1');
      this.holdsVersionStore = VERSION_STORES.some((name) => listed.includes(name));
      for (const name of new Set([...this.files.keys(), ...this.children.keys(), ...listed])) {
        this.shared.enqueue(this, name, remounted ? 'baseline' : reason);
      }
    } catch (error) {
      this.lose(error);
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
      const [name = ''] = path.slice(this.pathOf('').length).split('/');
      this.children.get(name)?.restartAt(path);
    }
  }

  /** Tries again what failed here, without going through the healthy folders below. */
  retry(): void {
    if (!this.isWatched) return this.scan('baseline');
    this.shared.problems.delete(this);
    try {
      for (const name of fs.readdirSync(toBytes(this.path), 'latin1')) {
        if (!this.children.has(name) && !this.files.get(name)?.content) {
          this.inspect(name, 'baseline');
        }
      }
    } catch (error) {
      this.lose(error);
    }
  }

  /** Looks at an entry, because the system named it or because its folder was listed. */
  inspect(name: RawPath, reason: Scan = 'rescan'): void {
    const { copies } = this.shared;
    const notice = this.shared.takeNotice(this, name);
    if (this.closed || (reason === 'rescan' && copies.postpones(this, name, notice))) return;
    this.look(name, reason, copies.take(this, name, notice));
  }

  /** Compares an entry with its baseline, now. */
  look(name: RawPath, reason: Scan, notice: Notice | undefined): void {
    const path = this.pathOf(name);
    if (this.shared.isExcluded(path)) {
      this.dropChild(name, false);
      return this.dropFile(name, false);
    }
    try {
      // If the agent is behind, the path may lead into the next copy by now, which has its own notice.
      const isGone = this.maker && notice?.isGone && this.shared.copies.isBehind;
      const stats = isGone ? undefined : fs.lstatSync(toBytes(path), { throwIfNoEntry: false });
      if (stats && VERSION_STORES.includes(name)) this.holdsVersionStore = true;
      if (!stats && notice && !this.files.has(name) && !this.children.has(name)) {
        this.shared.changes.left({ ...this.placeOf(name), recent: true }, undefined, notice);
      }
      if (!stats?.isDirectory() && this.children.has(name)) {
        // A btrfs snapshot is removed in one piece, and its files live on in their subvolume.
        const isSubvolume = (this.children.get(name)?.device ?? this.device) !== this.device;
        const isDeleted = notice?.departure === 'deleted' && !isSubvolume;
        this.dropChild(name, true, isDeleted ? undefined : { ...MOVED, movers: notice?.actors });
      }
      if (!stats?.isFile()) this.dropFile(name, true, notice);

      if (stats?.isDirectory()) this.child(name, notice).scan(notice ? 'rescan' : reason);
      if (stats?.isFile()) this.inspectFile(name, stats, reason, notice);
    } catch (error) {
      this.cannotRead(error);
    }
  }

  /** Stops watching. With `gone`, the files are reported as having left. */
  close(gone: boolean, move?: Notice): void {
    this.empty(gone, move);
    this.unsubscribe?.();
    this.unsubscribe = undefined;
    this.shared.problems.delete(this);
    this.closed = true;
  }

  lose(error: unknown): void {
    this.unsubscribe?.();
    this.unsubscribe = undefined;
    const folder = toText(this.path);
    const gone = GONE.has(errorCode(error) ?? '');
    if (gone) this.empty(true, MOVED);
    // Folders come and go all the time. Only the top one is expected to stay.
    if (!gone || !this.parent) this.shared.problems.set(this, folderProblem(folder, error));
  }

  private inspectFile(name: RawPath, stats: fs.Stats, reason: Scan, fresh?: Notice): void {
    const { files, settling, changes } = this.shared;
    const path = this.pathOf(name);
    const was = this.files.get(name);
    const { ino: inode, size, mtimeMs: modifiedMs, birthtimeMs: bornMs } = stats;
    const now: Baseline = { inode, size, modifiedMs, bornMs };
    const notice = settling.noticeOf(path, fresh);
    const looksSame = was !== undefined && fingerprint(was) === fingerprint(now);
    // A notified file is read whatever its times say, since a writer can set them back.
    if (looksSame && was.content && !notice) return;

    if (!was && files.count >= files.limit) {
      this.shared.problems.set(this, tooManyFilesProblem(toText(this.path), files.limit));
      return;
    }

    let after: ContentProfile | undefined;
    try {
      after = readContent(path);
    } catch (error) {
      this.cannotRead(error);
    }
    const write = { was, now, after, notice };
    const unchanged =
      was?.size === size &&
      was.inode === inode &&
      (size === 0 || was.content?.digest === after?.digest);
    const looksDamaged =
      !unchanged && was?.content && after && mayBeHalfWritten(was.content, after);
    const wasHeld = settling.has(path);
    if (looksDamaged && settling.holds(path, write, () => this.inspect(name))) {
      // A writer that is suspended now holds the file open for as long as it stays so.
      return wasHeld ? undefined : this.tellUnscored(name, write);
    }
    settling.release(path);
    // What was written may lie between the samples.
    if (unchanged && size > 0) this.tellUnscored(name, write);

    // Rewriting a file usually empties it first, and that must not erase what it held.
    now.content = after?.size ? after : (was?.content ?? after);
    this.files.set(name, now);
    changes.duplicates.replace(name, was, now);
    if (!was) files.count += 1;
    if (unchanged || (!was && !notice && reason === 'baseline')) return;
    const place = this.placeOf(name, was ?? now);
    if (place.versioned && after && looksHarmed(was?.content, after))
      place.checked_out = isCheckedOut(path, now);
    changes.written(place, write);
    const writer = was?.size ? undefined : this.soleWriterOf(notice);
    if (writer && after) this.shared.copies.noteNewFile(this, writer, after);
  }

  private tellUnscored(name: RawPath, { was, notice }: Write): void {
    if (!notice?.written || notice.actors.length === 0) return;
    const place = this.placeOf(name, was);
    const facts = { at: Date.now(), before: was?.content, writers: writersOf(notice) };
    this.shared.onUnscoredWrite({ ...place, ...facts, kind: 'file.modified' });
  }

  private cannotRead(error: unknown): void {
    if (GONE.has(errorCode(error) ?? '')) return;
    this.shared.problems.set(this, unreadableFileProblem(toText(this.path), error));
  }

  private child(name: RawPath, notice: Notice | undefined): WatchedFolder {
    const child =
      this.children.get(name) ?? new WatchedFolder(this.pathOf(name), this.root, this.shared, this);
    child.maker = notice ? (notice.maker ?? child.maker) : this.maker;
    this.children.set(name, child);
    return child;
  }

  /** A file that was deleted has a notice of its own, and one that left with its folder has none. */
  private empty(gone: boolean, move?: Notice): void {
    this.shared.copies.forget(this);
    for (const name of this.files.keys()) {
      this.dropFile(name, gone, this.shared.takeNotice(this, name) ?? move);
    }
    for (const name of this.children.keys()) this.dropChild(name, gone, move);
  }

  private dropFile(name: RawPath, gone: boolean, notice?: Notice): void {
    const was = this.files.get(name);
    if (!was) return;
    const { settling, changes, files } = this.shared;
    const path = this.pathOf(name);
    this.files.delete(name);
    files.count -= 1;
    changes.duplicates.replace(name, was);
    if (gone) changes.left(this.placeOf(name, was), was, settling.noticeOf(path, notice));
    settling.release(path);
  }

  private dropChild(name: RawPath, gone: boolean, move?: Notice): void {
    this.children.get(name)?.close(gone, move);
    this.children.delete(name);
  }

  private pathOf(name: RawPath): RawPath {
    return this.path === '/' ? `/${name}` : `${this.path}/${name}`;
  }

  private placeOf(name: RawPath, file?: Baseline): Place {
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
}
