import fs from 'node:fs';
import { basename } from 'node:path';
import { attempt, errorCode } from '../failure';
import type { Kernel } from './kernel/kernel';
import { merged, type Notice } from './notice';
import { noWriterProblem, type Problem } from './problems';
import { toBytes, toText, type RawPath } from './raw-path';
import type { WatchedFolder } from './watched-folder';

/** How a file system says that it cannot name its files to fanotify, or that no group is left. */
const UNSUPPORTED = new Set([
  'ENOTSUP',
  'EOPNOTSUPP',
  'ENODEV',
  'EXDEV',
  'EINVAL',
  'EOVERFLOW',
  'EMFILE',
]);

export interface Subscriber {
  onNotice(): void;
  /** The folder itself may have been removed or renamed. */
  onSelf(folder: WatchedFolder): void;
  onOverflow(): void;
}

interface Pending {
  folder: WatchedFolder;
  name: RawPath;
  notice: Notice;
}

/** Has fanotify, or else inotify, tell of changes in folders, and keeps what they say. */
export class Subscriptions {
  private readonly notices = new Map<WatchedFolder, Map<RawPath, Pending>>();
  /** The same, in the order in which they were first told. */
  private readonly queue = new Set<Pending>();
  /** File systems on which fanotify is refused, by device, and how many folders each has. */
  private readonly refusals = new Map<number, { problem: Problem; folders: number }>();
  private readonly inotifyQueueLimit =
    attempt(() => Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))) ??
    Infinity;
  private inotifyEventsInARow = 0;
  private deletionNotedAt: number | undefined;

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
    let refusal = this.refusals.get(device);
    try {
      // Asking again for each folder would be slow, where it takes a new group to ask.
      if (!refusal) return this.byFanotify(this.kernel, folder, device);
    } catch (error) {
      if (!UNSUPPORTED.has(errorCode(error) ?? '')) throw error;
      refusal = { problem: noWriterProblem(toText(folder.path), error), folders: 0 };
    }
    const unsubscribe = this.byInotify(folder);
    refusal.folders += 1;
    this.refusals.set(device, refusal);
    return () => {
      unsubscribe();
      if (--refusal.folders === 0) this.refusals.delete(device);
    };
  }

  /** Brings the notices up to date, as far as the system allows. */
  catchUp(): void {
    this.kernel?.drain();
    // Node hides inotify's overflow notice. A full queue's worth at once is the sign of one.
    if (this.inotifyEventsInARow >= this.inotifyQueueLimit) this.subscriber.onOverflow();
    this.inotifyEventsInARow = 0;
  }

  /** When a deletion was last notified, with the kernel's queue read up to now. */
  lastDeletionAt(): number | undefined {
    this.kernel?.drain();
    return this.deletionNotedAt;
  }

  /** The entries with a notice, oldest first, with those that are added meanwhile. */
  noticed(): Iterable<Pending> {
    return this.queue;
  }

  /** The entries below this root that have left, or may have. */
  departuresBelow(root: string): Pending[] {
    return [...this.queue].filter(
      ({ folder, notice }) => folder.root.path === root && (notice.departure ?? notice.mayHaveLeft),
    );
  }

  take(folder: WatchedFolder, name: RawPath): Notice | undefined {
    const names = this.notices.get(folder);
    const pending = names?.get(name);
    if (!names || !pending) return undefined;
    names.delete(name);
    if (names.size === 0) this.notices.delete(folder);
    this.queue.delete(pending);
    return pending.notice;
  }

  private byFanotify(kernel: Kernel, folder: WatchedFolder, device: number): () => void {
    return kernel.watchFolder(folder.path, device, (name, notice) => {
      if (name === '.') this.subscriber.onSelf(folder);
      else this.note(folder, name, notice);
    });
  }

  private byInotify(folder: WatchedFolder): () => void {
    const watcher = fs
      .watch(toBytes(folder.path), { encoding: 'latin1' }, (kind, name) => {
        if (!name) return;
        this.inotifyEventsInARow += 1;
        this.note(folder, name, {
          actors: [],
          written: kind === 'change',
          mayHaveLeft: kind === 'rename',
        });
        // A folder's own removal is notified under its own name.
        if (name === basename(folder.path)) this.subscriber.onSelf(folder);
      })
      .on('error', (error) => folder.lose(error));
    return () => watcher.close();
  }

  private note(folder: WatchedFolder, name: RawPath, notice: Notice): void {
    if (notice.departure === 'deleted') this.deletionNotedAt = Date.now();
    const names = this.notices.get(folder) ?? new Map<RawPath, Pending>();
    const pending = names.get(name);
    if (pending) pending.notice = merged(pending.notice, notice);
    else {
      const first = { folder, name, notice };
      this.notices.set(folder, names.set(name, first));
      this.queue.add(first);
    }
    this.subscriber.onNotice();
  }
}
