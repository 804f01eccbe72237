import fs from 'node:fs';
import { basename } from 'node:path';
import { attempt, errorCode } from '../failure';
import type { Kernel } from './kernel/kernel';
import { merged, type Notice } from './notice';
import { noWriterProblem, type Problem } from './problems';
import { toBytes, toText, type RawPath } from './raw-path';
import type { WatchedFolder } from './watched-folder';

/** How a file system says that it cannot name its files to fanotify. */
const UNSUPPORTED = new Set(['ENOTSUP', 'EOPNOTSUPP', 'ENODEV', 'EXDEV', 'EINVAL', 'EOVERFLOW']);

export interface Subscriber {
  onNotice(): void;
  /** The folder itself may have been removed or renamed. */
  onSelf(folder: WatchedFolder): void;
  onOverflow(): void;
}

/** Has fanotify, or else inotify, tell of changes in folders, and keeps what they say. */
export class Subscriptions {
  private readonly notices = new Map<WatchedFolder, Map<RawPath, Notice>>();
  /** File systems on which fanotify is refused, by device, and how many folders each has. */
  private readonly refusals = new Map<number, { problem: Problem; folders: number }>();
  private readonly inotifyQueueLimit =
    attempt(() => Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))) ??
    Infinity;
  private inotifyEventsInARow = 0;

  constructor(
    private readonly kernel: Kernel | undefined,
    private readonly subscriber: Subscriber,
  ) {
    if (kernel) kernel.onOverflow = () => subscriber.onOverflow();
  }

  get hasNotices(): boolean {
    return this.notices.size > 0;
  }

  get problems(): Problem[] {
    return [...this.refusals.values()].map(({ problem }) => problem);
  }

  /** Returns what ends the subscription. */
  subscribe(folder: WatchedFolder, device: number): () => void {
    if (!this.kernel) return this.byInotify(folder);
    try {
      return this.kernel.watchFolder(folder.path, (name, notice) => {
        if (name === '.') this.subscriber.onSelf(folder);
        else this.note(folder, name, notice);
      });
    } catch (error) {
      if (!UNSUPPORTED.has(errorCode(error) ?? '')) throw error;
      const unsubscribe = this.byInotify(folder);
      const problem = noWriterProblem(toText(folder.path), error);
      const refusal = this.refusals.get(device) ?? { problem, folders: 0 };
      refusal.folders += 1;
      this.refusals.set(device, refusal);
      return () => {
        unsubscribe();
        if (--refusal.folders === 0) this.refusals.delete(device);
      };
    }
  }

  /** Brings the notices up to date, as far as the system allows. */
  catchUp(): void {
    this.kernel?.drain();
    // Node hides inotify's overflow notice. A full queue's worth at once is the sign of one.
    if (this.inotifyEventsInARow >= this.inotifyQueueLimit) this.subscriber.onOverflow();
    this.inotifyEventsInARow = 0;
  }

  /** The entries with a notice, oldest folder first. Each must be taken before the next is asked for. */
  *noticed(): Generator<[WatchedFolder, RawPath]> {
    for (const [folder, names] of this.notices) {
      for (const name of names.keys()) yield [folder, name];
    }
  }

  take(folder: WatchedFolder, name: RawPath): Notice | undefined {
    const names = this.notices.get(folder);
    const notice = names?.get(name);
    names?.delete(name);
    if (names?.size === 0) this.notices.delete(folder);
    return notice;
  }

  private byInotify(folder: WatchedFolder): () => void {
    const watcher = fs
      .watch(toBytes(folder.path), { encoding: 'latin1' }, (kind, name) => {
        if (!name) return;
        this.inotifyEventsInARow += 1;
        this.note(folder, name, { actors: [], written: kind === 'change' });
        // A folder's own removal is notified under its own name.
        if (name === basename(folder.path)) this.subscriber.onSelf(folder);
      })
      .on('error', (error) => folder.lose(error));
    return () => watcher.close();
  }

  private note(folder: WatchedFolder, name: RawPath, notice: Notice): void {
    const names = this.notices.get(folder) ?? new Map<RawPath, Notice>();
    this.notices.set(folder, names.set(name, merged(names.get(name), notice)));
    this.subscriber.onNotice();
  }
}
