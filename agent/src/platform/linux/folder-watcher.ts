import { basename } from 'node:path';
import { errorCode } from '../../failure';
import {
  FOLDER_WATCH,
  SELF,
  type FolderWatcher,
  type Problem,
  type RawChangeListener,
} from '../file-sensor';
import { toBytes, toText, type RawPath } from '../raw-path';
import { watchWithInotify } from './inotify';
import type { Kernel } from './kernel/kernel';
import { Mounts } from './mounts';
import { inotifyLimitProblem, noWriterProblem, overflowRemedy } from './watch-problems';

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

/** Watches with fanotify where it can, and otherwise with inotify. */
export class LinuxFolderWatcher implements FolderWatcher {
  readonly name: string;
  readonly namesWriters: boolean;
  readonly overflowRemedy: string;
  readonly virtualFolders = ['/proc', '/sys'];
  /** /dev/shm holds ordinary files. */
  readonly deviceFolders = ['/dev'];
  readonly limitProblem = inotifyLimitProblem;
  onOverflow: () => void = () => undefined;
  private readonly mounts = new Mounts();
  /** File systems on which fanotify is refused, by device, and how many folders each has. */
  private readonly refusals = new Map<number, { problem: Problem; folders: number }>();
  private readonly reportOverflow = (): void => this.onOverflow();

  constructor(private readonly kernel: Kernel | undefined) {
    this.name = kernel ? 'fanotify' : FOLDER_WATCH;
    this.namesWriters = kernel !== undefined;
    this.overflowRemedy = overflowRemedy(kernel ? 'fanotify' : 'inotify');
    if (kernel) kernel.onOverflow = this.reportOverflow;
  }

  get problems(): Problem[] {
    return [...this.refusals.values()].map(({ problem }) => problem);
  }

  watch(
    path: RawPath,
    device: number,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void {
    if (!this.kernel) return this.watchWithoutWriters(path, listener, onError);
    let refusal = this.refusals.get(device);
    try {
      // Asking again for each folder would be slow, where it takes a new group to ask.
      if (!refusal) return this.kernel.watchFolder(path, device, listener);
    } catch (error) {
      if (!UNSUPPORTED.has(errorCode(error) ?? '')) throw error;
      refusal = { problem: noWriterProblem(toText(path), error), folders: 0 };
    }
    const unwatch = this.watchWithoutWriters(path, listener, onError);
    refusal.folders += 1;
    this.refusals.set(device, refusal);
    return () => {
      unwatch();
      if (--refusal.folders === 0) this.refusals.delete(device);
    };
  }

  watchNames(folder: string, listener: (name: string) => void): () => void {
    return watchWithInotify(folder, {
      encoding: 'utf8',
      onEvent: (_kind, name) => listener(name),
      onError: () => undefined,
    });
  }

  drain(): void {
    this.kernel?.drain();
  }

  setDelay(ms: number): void {
    if (this.kernel) this.kernel.delayMs = ms;
  }

  changedMounts(): RawPath[] {
    return this.mounts.changes();
  }

  private watchWithoutWriters(
    path: RawPath,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void {
    return watchWithInotify(toBytes(path), {
      encoding: 'latin1',
      onEvent: (kind, name) => {
        const change = { actors: [], written: kind === 'change', mayBeRemoved: kind === 'rename' };
        listener(name, change);
        // A folder's own removal is reported under its own name.
        if (name === basename(path)) listener(SELF, change);
      },
      onError,
      onOverflow: this.reportOverflow,
    });
  }
}
