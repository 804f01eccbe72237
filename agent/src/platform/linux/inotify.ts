import fs from 'node:fs';
import { inotifyLimit } from './inotify-limits';

/** Node drops what was still queued for a watch that has ended. The rest is room for that. */
const FULL_SHARE = 0.9;
const FULL_QUEUE = (inotifyLimit('max_queued_events') ?? Infinity) * FULL_SHARE;

export interface InotifyListener {
  encoding: BufferEncoding;
  onEvent(kind: fs.WatchEventType, name: string): void;
  onError(error: unknown): void;
  /** Called once for each overflow, however many watches share the function. */
  onOverflow?: () => void;
}

const listeners = new Set<InotifyListener>();
let entriesThisTurn = 0;

/**
 * Watches a folder, and returns what ends the watch. Node gives all watches one queue and hides
 * its overflow, so every watch must be made here, where the queue's entries are counted.
 */
export function watchWithInotify(folder: fs.PathLike, listener: InotifyListener): () => void {
  const watcher = fs
    .watch(folder, { encoding: listener.encoding }, (kind, name) => {
      countEntry();
      if (name) listener.onEvent(kind, name);
    })
    .on('error', (error) => listener.onError(error));
  listeners.add(listener);
  return () => {
    // The kernel queues the end of a watch too.
    if (listeners.delete(listener)) countEntry();
    watcher.close();
  };
}

/** Node empties the queue in one turn of its loop. A queue's worth is the sign of an overflow. */
function countEntry(): void {
  if (entriesThisTurn++ > 0) return;
  setImmediate(() => {
    const wasFull = entriesThisTurn >= FULL_QUEUE;
    entriesThisTurn = 0;
    if (!wasFull) return;
    for (const tell of new Set([...listeners].map(({ onOverflow }) => onOverflow))) tell?.();
  });
}
