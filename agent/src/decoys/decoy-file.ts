import fs from 'node:fs';
import { errorCode } from '../failure';
import type { FileSystem } from '../platform/file-system';
import type { Decoy } from './saved-decoys';

/** It sorts first, so that a program going through the folder meets it early. */
export const DECOY_NAME = '00-accounts-archive.txt';

function textOf({ mark }: Decoy): string {
  const notice = `This file is a decoy, put here by the program that guards this computer against ransomware.\nIt holds nothing of value. Please leave it as it is. Reference ${mark}.\n\n`;
  return notice.repeat(12);
}

/** Makes the file, as the folder's owner's own, and returns its identity. Never overwrites. */
export function createDecoyFile(fileSystem: FileSystem, decoy: Decoy): string {
  return fileSystem.inFolderOf(decoy.path, (path, folder) => {
    const descriptor = fs.openSync(path, 'wx', 0o600);
    try {
      fs.writeFileSync(descriptor, textOf(decoy));
      // Whoever can damage the folder's other files must be able to damage this one.
      fileSystem.inheritAccess(descriptor, folder);
      return identityOf(fs.fstatSync(descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Removes the file if it is the decoy, and not another that has taken its name. Says if it did. */
export function removeDecoyFile(fileSystem: FileSystem, decoy: Decoy): boolean {
  try {
    return fileSystem.inFolderOf(decoy.path, (path) => {
      if (!isDecoy(fileSystem, path, decoy)) return false;
      fs.unlinkSync(path);
      return true;
    });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

export function isDecoy(fileSystem: FileSystem, path: string, decoy: Decoy): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return false;
  if (stats.birthtimeMs > 0 && identityOf(stats) === decoy.identity) return true;
  const text = textOf(decoy);
  if (stats.size !== text.length) return false;
  const file = fileSystem.openToRead(path);
  try {
    const content = Buffer.alloc(text.length + 1);
    return content.toString('utf8', 0, file?.read(content, 0) ?? 0) === text;
  } finally {
    file?.close();
  }
}

function identityOf({ ino, birthtimeMs }: fs.Stats): string {
  return `${ino}@${birthtimeMs}`;
}
