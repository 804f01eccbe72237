import { NAMES_WRITERS_ETW } from '@redoubt/shared-contracts/agent-protocol';
import type { FolderWatcher, Problem, RawChange, RawChangeListener } from '../../file-sensor';
import type { KnownProcess } from '../../processes';
import { toRaw, toText, type RawPath } from '../../raw-path';
import type { FileOperation } from './messages';
import { RecentActs } from './recent-acts';

/** After this a change goes on without its writer, so that a slow trace delays no alert for long. */
const MAX_HELD_MS = 2000;

export interface Trace {
  readonly isTrusted: boolean;
  sync(): Promise<void>;
}

interface HeldChange {
  key: string;
  change: RawChange;
  seenAt: number;
  deliver(change: RawChange): void;
}

/** Without the separator that ends a drive's or a share's root. */
const keyOf = (path: RawPath): string => toText(path).toLowerCase().replace(/\\$/, '');

/** Holds each change of a watcher until ETW has caught up with it, and adds who made it. */
export class TracedWatcher implements FolderWatcher {
  readonly virtualFolders: string[];
  readonly deviceFolders: string[];
  readonly overflowRemedy: string;
  private readonly acts = new RecentActs();
  /** How often each folder is watched. ETW reports on all others too. */
  private readonly folders = new Map<string, number>();
  private held: HeldChange[] = [];
  private isSyncing = false;

  constructor(
    private readonly inner: FolderWatcher,
    private readonly trace: Trace,
    private readonly processAt: (pid: number, at: number) => KnownProcess | undefined,
  ) {
    this.virtualFolders = inner.virtualFolders;
    this.deviceFolders = inner.deviceFolders;
    this.overflowRemedy = inner.overflowRemedy;
  }

  get name(): string {
    return this.trace.isTrusted ? NAMES_WRITERS_ETW : this.inner.name;
  }

  get namesWriters(): boolean {
    return this.trace.isTrusted;
  }

  get problems(): Problem[] {
    return this.inner.problems;
  }

  get onOverflow(): () => void {
    return this.inner.onOverflow;
  }

  set onOverflow(listener: () => void) {
    this.inner.onOverflow = listener;
  }

  watch(
    path: RawPath,
    device: number,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void {
    const folder = keyOf(path);
    let isWatched = true;
    const hold: RawChangeListener = (name, change) => {
      if (!this.trace.isTrusted && !this.isSyncing) return listener(name, change);
      this.held.push({
        key: `${folder}\\${keyOf(name)}`,
        change,
        // The clock is read in whole milliseconds.
        seenAt: Date.now() + 1,
        // A folder that is scanned again is watched anew, by a listener that does the same.
        deliver: (explained) => void (this.folders.has(folder) && listener(name, explained)),
      });
      if (!this.isSyncing) void this.release();
    };
    const stop = this.inner.watch(path, device, hold, onError);
    this.count(folder, 1);
    return () => {
      if (isWatched) this.count(folder, -1);
      isWatched = false;
      stop();
    };
  }

  note({ action, pid, at, path }: FileOperation): void {
    const key = keyOf(toRaw(path));
    if (this.isBelowWatch(key))
      this.acts.add(key, { action, at, process: this.processAt(pid, at) });
  }

  /** Some operations may be missing, so the rest prove nothing. */
  forget(): void {
    this.acts.clear();
  }

  drain(): void {
    this.inner.drain();
  }

  setDelay(ms: number): void {
    this.inner.setDelay(ms);
  }

  changedMounts(): RawPath[] {
    return this.inner.changedMounts();
  }

  limitProblem(folder: string, error: unknown): Problem | undefined {
    return this.inner.limitProblem(folder, error);
  }

  /** A new folder is not watched yet when its first files are written. */
  private isBelowWatch(key: string): boolean {
    for (let end = key.length; (end = key.lastIndexOf('\\', end - 1)) > 0;) {
      if (this.folders.has(key.slice(0, end))) return true;
    }
    return false;
  }

  private count(folder: string, change: number): void {
    const count = (this.folders.get(folder) ?? 0) + change;
    if (count > 0) this.folders.set(folder, count);
    else this.folders.delete(folder);
  }

  private async release(): Promise<void> {
    this.isSyncing = true;
    // The rest of this batch of changes is held first.
    await Promise.resolve();
    while (this.held.length > 0) {
      const batch = this.held;
      this.held = [];
      const hasCaughtUp = await this.catchUp();
      for (const each of batch) {
        const { key, change, seenAt } = each;
        const explained = this.acts.explain(key, change, seenAt);
        each.deliver(hasCaughtUp && this.trace.isTrusted ? explained : change);
      }
    }
    this.isSyncing = false;
  }

  private catchUp(): Promise<boolean> {
    return new Promise((resolve) => {
      // If the agent itself was busy, the answer is waiting to be read.
      const timer = setTimeout(() => setImmediate(resolve, false), MAX_HELD_MS);
      void this.trace.sync().then(() => {
        clearTimeout(timer);
        resolve(true);
      });
    });
  }
}
