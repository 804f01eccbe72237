import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode } from '../failure';
import type { Decoy } from './ledger';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW } = fs.constants;

/** It sorts first, so that a program going through the folder meets it early. */
export const DECOY_NAME = '00-accounts-archive.txt';

function textOf({ mark }: Decoy): string {
  const notice = `This file is a decoy, put here by the program that guards this computer against ransomware.\nIt holds nothing of value. Please leave it as it is. Reference ${mark}.\n\n`;
  return notice.repeat(12);
}

/** Makes the file, as the folder's owner's own, and returns its identity. Never overwrites. */
export function plant(decoy: Decoy): string {
  return inFolderOf(decoy, (path, folder) => {
    const descriptor = fs.openSync(path, 'wx', 0o600);
    try {
      fs.writeFileSync(descriptor, textOf(decoy));
      // Whoever can damage the folder's other files must be able to damage this one.
      fs.fchmodSync(descriptor, folder.mode & 0o666);
      if (process.getuid?.() === 0) fs.fchownSync(descriptor, folder.uid, folder.gid);
      return identityOf(fs.fstatSync(descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Removes the file if it is the decoy, and not another that has taken its name. Says if it did. */
export function uproot(decoy: Decoy): boolean {
  try {
    return inFolderOf(decoy, (path) => {
      if (!isDecoy(path, decoy)) return false;
      fs.unlinkSync(path);
      return true;
    });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

export function isDecoy(path: string, decoy: Decoy): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return false;
  if (stats.birthtimeMs > 0 && identityOf(stats) === decoy.identity) return true;
  const text = textOf(decoy);
  const flag = O_RDONLY | O_NOFOLLOW | fs.constants.O_NONBLOCK;
  if (stats.size !== text.length) return false;
  const descriptor = fs.openSync(path, flag);
  try {
    return fs.readFileSync(descriptor, 'utf8') === text;
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Root works here in folders that their owners can swap for links at any moment. So the folder is
 * held open, checked, and reached only through that descriptor.
 */
function inFolderOf<Result>(
  { path }: Decoy,
  act: (path: string, folder: fs.Stats) => Result,
): Result {
  const descriptor = fs.openSync(dirname(path), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  try {
    const held = `/proc/self/fd/${descriptor}`;
    if (fs.readlinkSync(held) !== dirname(path)) {
      throw Object.assign(new Error(`${dirname(path)} is reached through a link`), {
        code: 'ELOOP',
      });
    }
    return act(`${held}/${basename(path)}`, fs.fstatSync(descriptor));
  } finally {
    fs.closeSync(descriptor);
  }
}

function identityOf({ ino, birthtimeMs }: fs.Stats): string {
  return `${ino}@${birthtimeMs}`;
}
