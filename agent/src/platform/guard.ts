import type { CopyCode } from '@redoubt/shared-contracts/copy-codes';
import type { Problem } from './file-sensor';
import type { RawPath } from './raw-path';

/** Of the copies that no alert names. */
export const MAX_RECENT_COPIES = 30_000;
const BLOCK_BYTES = 4096;

/** What a copy counts against the budget. */
export function storedBytes(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;
}

/** The store leaves a tenth of its disk free, or 1 GB if that is less. */
export function freeBytesToKeep(diskBytes: number): number {
  return Math.min(diskBytes / 10, 2 ** 30);
}

/** All of a file or folder but its content. Manifests store it, so it is never changed incompatibly. */
export interface FileFacts {
  size: number;
  mode: number;
  uid: number;
  gid: number;
  /** Seconds and nanoseconds. */
  accessed: [number, number];
  modified: [number, number];
  /** Extended attributes: each raw name with its value in base64. */
  attributes: [string, string][];
}

/** A process was about to change a file, or has removed one. */
export interface GuardRecord {
  path: RawPath;
  /** Where it was before it was last renamed. */
  formerPath?: RawPath;
  /** It was deleted, renamed over or moved away, and not opened for writing. */
  isRemoval: boolean;
  pid: number;
  /** Epoch milliseconds, as are the next two. */
  at: number;
  /** When the file was made, and when its content was last changed before this. */
  bornAt: number;
  modifiedAt: number;
  code: CopyCode;
  /** If it was kept: the name of the copy in the store's folder. */
  copy?: { name: string; facts: FileFacts };
}

export interface RemovedFolder {
  path: RawPath;
  at: number;
  facts: FileFacts;
}

export interface GuardSettings {
  /** The guard alone writes there, and it removes what is old or does not fit. */
  storeFolder: string;
  /** What the copies in that folder may take. */
  roomBytes: number;
  maxFileBytes: number;
  lifeMs: number;
  exclusions: string[];
  /** Whether a writer waits until the changes before it have been judged. */
  waitsForVerdicts: boolean;
  /** Whether each process also waits for a verdict at its first write. */
  checksNewWriters: boolean;
}

export interface StoreUsage {
  bytes: number;
  isDiskLow: boolean;
}

export interface GuardListener {
  onRecord(record: GuardRecord): void;
  onFolderRemoved(folder: RemovedFolder): void;
  onUsage(usage: StoreUsage): void;
  /** Judges every change so far, while these processes wait. Says whether any lately looked harmful. */
  judge(pids: number[]): boolean;
  /** It has ended unasked, and every open now passes. With a problem, starting it again will not help. */
  onExit(problem: Problem | undefined): void;
}

/** A folder with the number of its device. */
export type GuardedFolder = [path: RawPath, device: number];

export interface RunningGuard {
  readonly pid: number | undefined;
  configure(settings: GuardSettings): void;
  /** Each covers the files in that folder, and none below it. */
  watch(folders: GuardedFolder[]): void;
  unwatch(paths: RawPath[]): void;
  /** The agent has links of its own to these copies. */
  release(names: string[]): void;
  /** Resolves once it has done what it was told, and has reported every change so far, or has ended. */
  flush(): Promise<void>;
  close(): void;
}

/** Keeps a copy of each file before it is changed. It runs apart from the agent, so that it can be ended alone. */
export interface Guard {
  /** Why this user or this system cannot have one. */
  readonly problem: Problem | undefined;
  /** Why the file system of this folder cannot be guarded. */
  problemWith(folder: RawPath): Problem | undefined;
  start(settings: GuardSettings, listener: GuardListener): RunningGuard;
}
