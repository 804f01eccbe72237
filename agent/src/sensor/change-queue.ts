import { SELF, UNNAMED, type FolderWatcher, type RawChange } from '../platform/file-sensor';
import type { RawPath } from '../platform/raw-path';
import { merged } from './raw-change';
import type { WatchedFolder } from './watched-folder';

export interface Subscriber {
  onChange(): void;
  /** The folder itself may have been removed or renamed. */
  onSelf(folder: WatchedFolder): void;
  onUnnamed(folder: WatchedFolder): void;
  onOverflow(): void;
}

interface Pending {
  folder: WatchedFolder;
  name: RawPath;
  change: RawChange;
}

/** The changes that the system has reported and the sensor has not yet inspected, merged by entry. */
export class ChangeQueue {
  private readonly byFolder = new Map<WatchedFolder, Map<RawPath, Pending>>();
  /** The same, in the order in which they were first reported. */
  private readonly queue = new Set<Pending>();
  private deletionReportedAt: number | undefined;

  constructor(
    private readonly watcher: FolderWatcher,
    private readonly subscriber: Subscriber,
  ) {
    watcher.onOverflow = () => subscriber.onOverflow();
  }

  get hasChanges(): boolean {
    return this.byFolder.size > 0;
  }

  /** Returns what ends the subscription. */
  subscribe(folder: WatchedFolder, device: number): () => void {
    return this.watcher.watch(
      folder.path,
      device,
      (name, change) => {
        if (name === SELF) this.subscriber.onSelf(folder);
        else if (name === UNNAMED) this.subscriber.onUnnamed(folder);
        else this.add(folder, name, change);
      },
      (error) => folder.fail(error),
    );
  }

  /** Brings the queue up to date, as far as the system allows. */
  catchUp(): void {
    this.watcher.drain();
  }

  /** When a deletion was last reported, with the system's queue read up to now. */
  lastDeletionAt(): number | undefined {
    this.catchUp();
    return this.deletionReportedAt;
  }

  /** The entries with a change, oldest first, with those that are added meanwhile. */
  entries(): Iterable<Pending> {
    return this.queue;
  }

  /** The entries below this root that have been removed, or may have been. */
  removalsBelow(root: string): Pending[] {
    return [...this.queue].filter(
      ({ folder, change }) => folder.root.path === root && (change.removal ?? change.mayBeRemoved),
    );
  }

  take(folder: WatchedFolder, name: RawPath): RawChange | undefined {
    const names = this.byFolder.get(folder);
    const pending = names?.get(name);
    if (!names || !pending) return undefined;
    names.delete(name);
    if (names.size === 0) this.byFolder.delete(folder);
    this.queue.delete(pending);
    return pending.change;
  }

  private add(folder: WatchedFolder, name: RawPath, change: RawChange): void {
    if (change.removal === 'deleted') this.deletionReportedAt = Date.now();
    const names = this.byFolder.get(folder) ?? new Map<RawPath, Pending>();
    const pending = names.get(name);
    if (pending) pending.change = merged(pending.change, change);
    else {
      const first = { folder, name, change };
      this.byFolder.set(folder, names.set(name, first));
      this.queue.add(first);
    }
    this.subscriber.onChange();
  }
}
