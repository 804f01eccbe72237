import type { Stats } from 'node:fs';
import type { RawPath } from './raw-path';

/** Another program keeps the file to itself for now. */
export class FileLocked extends Error {
  constructor() {
    super('another program has locked the file');
  }
}

/** To be closed at once, as another program may be waiting for that. */
export interface ReadableFile {
  size: number;
  /** Fills as much of the buffer as it can, and returns how much that is. */
  read(buffer: Buffer, position: number): number;
  close(): void;
}

export interface StoredEntry {
  /** As its folder lists it. */
  name: RawPath;
  /** Node shows some links as plain folders. */
  isLink: boolean;
}

/** Safe access to files that other users control, and may swap for links or pipes at any moment. */
export interface FileSystem {
  /**
   * It follows no link at the end of the path, and never blocks. Undefined for what is no regular
   * file, or has its content elsewhere. It and the file's `read` may throw `FileLocked`.
   */
  openToRead(path: string | Buffer): ReadableFile | undefined;
  /** Whether opening it would disturb a program that has it open. The answer may be a moment old. */
  isReserved(file: Stats): boolean;
  /**
   * Calls `act` with a path to the file that stays in the same folder even if that is replaced
   * meanwhile. Throws `ELOOP` if the folder is reached through a link.
   */
  inFolderOf<Result>(file: string, act: (path: string, folder: Stats) => Result): Result;
  /** Gives an open file its folder's owner and permissions, as far as this user may. */
  inheritAccess(descriptor: number, folder: Stats): void;
  /** A folder or an exclusion from the settings, as this host spells it. Absent if that is as given. */
  configuredPath?(text: string): string;
  /** Absent where an entry has only one name. */
  storedEntry?(path: RawPath): StoredEntry | undefined;
}
