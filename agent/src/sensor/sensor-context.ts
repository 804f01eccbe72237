import type { Stats } from 'node:fs';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import type { FolderWatcher, Problem, RawChange } from '../platform/file-sensor';
import type { FileSystem } from '../platform/file-system';
import type { RawPath } from '../platform/raw-path';
import type { BulkCopies } from './bulk-copies';
import type { EventBuilder } from './event-builder';
import type { LockedFiles } from './locked-files';
import type { OpenWrites } from './open-writes';
import type { WatchedFolder } from './watched-folder';

/** Why a folder is listed. `rescan`: it may have changed unseen. `baseline`: new files raise no event. */
export type Scan = 'rescan' | 'baseline';

/** The top of a watched tree. */
export interface Root {
  /** As findings name it. */
  path: string;
  /** Epoch milliseconds. What was there before is taken to be long-lived. */
  watchedSince: number;
}

/** What all the folders of one sensor share. */
export interface SensorContext {
  watcher: FolderWatcher;
  fileSystem: FileSystem;
  events: EventBuilder;
  openWrites: OpenWrites;
  lockedFiles: LockedFiles;
  copies: BulkCopies;
  problems: Map<WatchedFolder, Problem>;
  files: { count: number; limit: number };
  /** Reports a write that the rules cannot judge, or not yet. */
  onUnscoredWrite(event: FileEvent): void;
  /** Whether reading the file now would disturb its writer, and make the agent wait. */
  isReserved(file: Stats): boolean;
  isExcluded(path: RawPath): boolean;
  /** Subscribes to the changes in the folder. Returns what unsubscribes. */
  subscribe(folder: WatchedFolder, device: number): () => void;
  /** Takes the entry's queued change, if it has one. */
  takeChange(folder: WatchedFolder, name: RawPath): RawChange | undefined;
  enqueue(folder: WatchedFolder, name: RawPath, scan: Scan): void;
}
