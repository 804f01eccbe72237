import { basename, dirname, join, sep } from 'node:path';
import { errorCode } from '../../../failure';
import { foldCase } from '../../../paths';
import {
  FOLDER_WATCH,
  SELF,
  UNNAMED,
  type FolderWatcher,
  type Problem,
  type RawChange,
  type RawChangeListener,
} from '../../file-sensor';
import { toText, type RawPath } from '../../raw-path';
import type { Action, ChangeListener, ChangeReader } from './change-reader';
import { fileSystem } from './file-system';
import { watchSingleFolder } from './single-folder-watch';

/** Such as REPORT~1.DOC. Windows may report a file under the name that its writer used. */
const SHORT_NAME = /^(?=[^.]{3,8}(\.|$))[^.]+~\d+(\.[^.]{1,3})?$/;

const MIN_LIFE_MS = 1000;

const CHANGES: Record<Action, Omit<RawChange, 'actors'>> = {
  added: { written: false },
  modified: { written: true },
  // Either may be a move: to another folder, or to a name that is deleted before it is seen.
  removed: { written: false, mayBeRemoved: true },
  movedOut: { written: false, mayBeRemoved: true },
  movedIn: { written: false },
};

interface Subscription {
  device: number;
  listener: RawChangeListener;
}

/**
 * A folder cannot be renamed while any below it is held open. So only the top of each tree is
 * opened, and its changes are passed to the subscribers of the folders in it.
 */
export class WindowsFolderWatcher implements FolderWatcher {
  readonly name = FOLDER_WATCH;
  readonly namesWriters = false;
  readonly problems: Problem[] = [];
  readonly virtualFolders = [];
  readonly deviceFolders = [];
  readonly overflowRemedy = 'If it recurs, watch smaller folders in place of the one that is busy.';
  onOverflow: () => void = () => undefined;
  private readonly subscriptions = new Map<string, Subscription[]>();

  constructor(
    private readonly reader: ChangeReader,
    /** Without it, every folder is opened. */
    private readonly isRecursive: boolean,
  ) {}

  watch(
    path: RawPath,
    device: number,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void {
    const parent = dirname(path);
    // A watch does not reach into a volume that is mounted in its tree.
    const isCovered =
      this.isRecursive &&
      parent !== path &&
      this.subscribersOf(parent).some((each) => each.device === device);
    const end = isCovered ? undefined : this.open(path, listener, onError);
    const subscription = { device, listener };
    this.subscriptions.set(keyOf(path), [...this.subscribersOf(path), subscription]);
    return () => {
      end?.();
      const others = this.subscribersOf(path).filter((each) => each !== subscription);
      if (others.length > 0) this.subscriptions.set(keyOf(path), others);
      else this.subscriptions.delete(keyOf(path));
    };
  }

  drain(): void {
    this.reader.drain();
  }

  setDelay(ms: number): void {
    this.reader.delayMs = ms;
  }

  changedMounts(): RawPath[] {
    return [];
  }

  limitProblem(folder: string, error: unknown): Problem | undefined {
    if (errorCode(error) !== 'ENOTSUP') return undefined;
    return {
      folder,
      cause: 'This file system does not report changes.',
      cure: 'Run an agent on the machine that holds the files.',
    };
  }

  private open(
    path: RawPath,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void {
    const openedAt = performance.now();
    const tell = (name: RawPath): void => listener(name, { actors: [], written: false });
    const changes: ChangeListener = {
      onChange: (below, action) => this.report(path, below, action),
      onOverflow: () => this.onOverflow(),
      onError: (error) => {
        onError(error);
        // One that fails at once would fail again, and is left to the sensor's slower retries.
        if (performance.now() - openedAt > MIN_LIFE_MS) tell(SELF);
      },
    };
    return this.isRecursive
      ? this.reader.watch(path, true, changes)
      : watchSingleFolder(this.reader, path, changes, () => tell(UNNAMED));
  }

  private report(top: RawPath, below: RawPath, action: Action): void {
    const folder = below.split(sep).slice(0, -1).reduce(withLongName, top);
    const name = basename(below);
    // A folder counts as modified whenever an entry in it is, and that has a report of its own.
    if (action === 'modified' && this.subscribersOf(withLongName(folder, name)).length > 0) return;
    const isLost = (action === 'removed' || action === 'movedOut') && SHORT_NAME.test(name);
    for (const { listener } of this.subscribersOf(folder)) {
      listener(isLost ? UNNAMED : name, { actors: [], ...CHANGES[action] });
    }
  }

  private subscribersOf(folder: RawPath): Subscription[] {
    return this.subscriptions.get(keyOf(folder)) ?? [];
  }
}

function keyOf(path: RawPath): string {
  return foldCase(toText(path));
}

function withLongName(folder: RawPath, name: RawPath): RawPath {
  const path = join(folder, name);
  const stored = SHORT_NAME.test(name) ? fileSystem.storedEntry?.(path) : undefined;
  return stored ? join(folder, stored.name) : path;
}
