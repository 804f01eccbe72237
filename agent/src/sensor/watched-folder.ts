import fs from 'node:fs';
import { join } from 'node:path';
import type { ContentProfile } from '@redoubt/shared-contracts/telemetry';
import { errorCode } from '../failure';
import { fingerprint, type Baseline, type Changes, type Place } from './changes';
import {
  folderProblem,
  tooManyFilesProblem,
  unreadableFileProblem,
  type Problem,
} from './problems';
import { toBytes, toText, type RawPath } from './raw-path';
import { readContent } from './read-content';

/**
 * Why an entry is looked at. `notified`: the kernel named it. `rescan`: it may have changed unseen.
 * `baseline`: the same, but an entry that is new to us is not news.
 */
export type Reason = 'notified' | 'rescan' | 'baseline';

/** What all the folders of one sensor share. */
export interface Surroundings {
  changes: Changes;
  problems: Map<WatchedFolder, Problem>;
  files: { count: number; limit: number };
  isExcluded(path: RawPath): boolean;
  enqueue(folder: WatchedFolder, name: RawPath, reason: Reason): void;
}

const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);

/** One folder: its inotify watch, the baseline of its files, and the folders in it. */
export class WatchedFolder {
  private readonly files = new Map<RawPath, Baseline>();
  private readonly children = new Map<RawPath, WatchedFolder>();
  private watcher: fs.FSWatcher | undefined;
  private closed = false;

  constructor(
    readonly path: RawPath,
    /** The top of the tree, as findings name it. */
    private readonly root: string,
    private readonly shared: Surroundings,
  ) {}

  get isWatched(): boolean {
    return this.watcher !== undefined;
  }

  /** Watches first and lists second, so that no file falls between the two. */
  scan(reason: Exclude<Reason, 'notified'>): void {
    if (this.closed) return;
    this.shared.problems.delete(this);
    // A watch dies with its folder, and a new folder of the same name can look just like it.
    const previous = this.watcher;
    this.watcher = undefined;
    try {
      this.watcher = this.watch();
      const listed = fs.readdirSync(toBytes(this.path), 'latin1');
      for (const name of new Set([...this.files.keys(), ...this.children.keys(), ...listed])) {
        this.shared.enqueue(this, name, reason);
      }
    } catch (error) {
      this.lose(error);
    } finally {
      previous?.close();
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

  inspect(name: RawPath, reason: Reason): void {
    const path = join(this.path, name);
    if (this.closed || this.shared.isExcluded(path)) return;
    try {
      const stats = fs.lstatSync(toBytes(path), { throwIfNoEntry: false });
      if (!stats && reason === 'notified' && !this.files.has(name) && !this.children.has(name)) {
        this.shared.changes.left(this.placeOf(name));
      }
      if (!stats?.isDirectory()) this.dropChild(name);
      if (!stats?.isFile()) this.dropFile(name);

      if (stats?.isDirectory()) this.child(name).scan(reason === 'baseline' ? reason : 'rescan');
      if (stats?.isFile()) this.inspectFile(name, stats, reason);
    } catch (error) {
      this.cannotRead(error);
    }
  }

  /** Stops watching. With `gone`, the files are reported as having left. */
  close(gone: boolean): void {
    this.empty(gone);
    this.watcher?.close();
    this.shared.problems.delete(this);
    this.closed = true;
  }

  private watch(): fs.FSWatcher {
    return fs
      .watch(toBytes(this.path), { encoding: 'latin1' }, (_kind, name) => {
        if (name) this.shared.enqueue(this, name, 'notified');
      })
      .on('error', (error) => this.lose(error));
  }

  private lose(error: unknown): void {
    this.watcher?.close();
    this.watcher = undefined;
    const folder = toText(this.path);
    const gone = GONE.has(errorCode(error) ?? '');
    if (gone) this.empty(true);
    // Folders come and go all the time. Only the top one is expected to stay.
    if (!gone || folder === this.root) this.shared.problems.set(this, folderProblem(folder, error));
  }

  private inspectFile(name: RawPath, stats: fs.Stats, reason: Reason): void {
    const was = this.files.get(name);
    const now: Baseline = { inode: stats.ino, size: stats.size, modifiedMs: stats.mtimeMs };
    const looksSame = was !== undefined && fingerprint(was) === fingerprint(now);
    // A notified file is read whatever its times say, since a writer can set them back.
    if (looksSame && was.content && reason !== 'notified') return;

    const { files } = this.shared;
    if (!was && files.count >= files.limit) {
      this.shared.problems.set(this, tooManyFilesProblem(toText(this.path), files.limit));
      return;
    }

    let after: ContentProfile | undefined;
    try {
      after = readContent(join(this.path, name));
    } catch (error) {
      this.cannotRead(error);
    }
    // Rewriting a file usually empties it first, and that must not erase what it held.
    now.content = after?.size ? after : (was?.content ?? after);
    this.files.set(name, now);
    if (!was) files.count += 1;

    const unchanged = looksSame && was.content?.random === now.content?.random;
    if (unchanged || (!was && reason === 'baseline')) return;
    this.shared.changes.written(this.placeOf(name), was, now, after);
  }

  private cannotRead(error: unknown): void {
    if (GONE.has(errorCode(error) ?? '')) return;
    this.shared.problems.set(this, unreadableFileProblem(toText(this.path), error));
  }

  private child(name: RawPath): WatchedFolder {
    const child =
      this.children.get(name) ?? new WatchedFolder(join(this.path, name), this.root, this.shared);
    this.children.set(name, child);
    return child;
  }

  private empty(gone: boolean): void {
    for (const name of this.files.keys()) this.dropFile(name, gone);
    for (const name of this.children.keys()) this.dropChild(name, gone);
  }

  private dropFile(name: RawPath, gone = true): void {
    const was = this.files.get(name);
    if (!was) return;
    this.files.delete(name);
    this.shared.files.count -= 1;
    if (gone) this.shared.changes.left(this.placeOf(name), was);
  }

  private dropChild(name: RawPath, gone = true): void {
    this.children.get(name)?.close(gone);
    this.children.delete(name);
  }

  private placeOf(name: RawPath): Place {
    return { path: toText(join(this.path, name)), folder: this.root };
  }
}
