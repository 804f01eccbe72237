import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import type { KnownProcess, ProcessTracker } from './processes';
import type { RawPath } from './raw-path';

/** A gap in coverage, with its remedy. */
export type Problem = Coverage['problems'][number];

/** The name of the sensor that needs no privileges, and cannot name writers. */
export const FOLDER_WATCH = 'folder-watch';

/** The name under which a folder's own removal or renaming is reported. */
export const SELF = '.';

/** The name under which a change is reported if it is not known to which entry. */
export const UNNAMED = '';

/** What the system has reported about one name in a folder, since the sensor last inspected it. */
export interface RawChange {
  /** Who changed it, in order. Empty when the system does not say. */
  actors: KnownProcess[];
  /** Who closed it after having it open for writing. */
  closer?: KnownProcess;
  /** Who moved the folder that it was in. */
  movers?: KnownProcess[];
  written: boolean;
  /** The latest report is of a write, and the file was not closed after it. */
  isOpen?: boolean;
  /** The latest report is of its creation, so the call that opens it may not have returned yet. */
  isOpening?: boolean;
  /** Who last made it or moved it in, and who last removed it or moved it out. */
  creator?: KnownProcess;
  remover?: KnownProcess;
  /** The latest report is of its deletion. */
  isGone?: boolean;
  /** How it was removed, if the system says. */
  removal?: 'deleted' | 'moved';
  /** It was added or removed, and the system does not say which. */
  mayBeRemoved?: boolean;
}

export type RawChangeListener = (name: RawPath, change: RawChange) => void;

/** Reports changes to the entries of single folders. */
export interface FolderWatcher {
  /** As coverage names the sensor. */
  readonly name: string;
  /** Whether changes name their process, on the file systems that allow it. */
  readonly namesWriters: boolean;
  /** The file systems that do not allow it. */
  readonly problems: Problem[];
  /** Views of the kernel, where reading can have effects. Nothing in them is ever watched. */
  readonly virtualFolders: string[];
  /** Skipped in a scan, though a folder below one may be watched by its own path. */
  readonly deviceFolders: string[];
  /** What to do if `onOverflow` keeps being called. */
  readonly overflowRemedy: string;
  /** Called when changes were lost, because the system's queue was full. */
  onOverflow: () => void;

  /** Returns what ends the watch. `onError` is called if it fails later. */
  watch(
    path: RawPath,
    device: number,
    listener: RawChangeListener,
    onError: (error: unknown) => void,
  ): () => void;
  /**
   * Names the entries that change in a folder on the way to a watched one. Returns what ends that.
   * Windows has none, as a watch there would keep users from renaming the folders above it.
   */
  watchNames?(folder: string, listener: (name: string) => void): () => void;
  /** Delivers now whatever changes can be read without waiting. */
  drain(): void;
  /** How long changes may gather in the system after some were read. */
  setDelay(ms: number): void;
  /** The mount points that have changed since the last call. */
  changedMounts(): RawPath[];
  /** Explains an error of `watch` that comes from one of the system's limits. */
  limitProblem(folder: string, error: unknown): Problem | undefined;
}

export interface Disk {
  path: string;
  /** Changes when the device comes to stand for another medium. */
  medium: string;
  /** The watched folder that lies on it, or that holds its image. */
  folder?: string;
}

/** Reports writes to disks and partitions themselves. */
export interface DiskWatcher {
  /** One without a medium is listed, as it may get one at any time. */
  list(watchedFolders: string[]): Disk[];
  /** Returns what ends the watch. */
  watch(path: string, onWrite: (writer: KnownProcess | undefined) => void): () => void;
  /** The first bytes, at most so many. */
  readStart(path: string, length: number): Buffer;
}

/** The events that this host gives this user. An absent part is not available. */
export interface SystemEvents {
  folders: FolderWatcher;
  disks?: DiskWatcher;
  /** The tracker is told of each process that starts. While urgent, it is told with less delay. */
  processEvents?: { setUrgent(isUrgent: boolean): void; drain(): void };
  /** While true, no finding suspends its process, not even one for a command. */
  onlyAlerts?: boolean;
  /** Why a privileged user lacks a part. For other users that is normal. */
  problem?: Problem;
  close(): void;
}

export interface FileSensor {
  open(tracker: ProcessTracker): SystemEvents;
}
