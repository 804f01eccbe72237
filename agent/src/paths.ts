import fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { attempt } from './failure';

export const HAS_WINDOWS_PATHS = sep === '\\';

/** For comparing paths. Windows ignores their letter case. */
export function foldCase(path: string): string {
  return HAS_WINDOWS_PATHS ? path.toLowerCase() : path;
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  const [inner, outer] = [foldCase(path), foldCase(folder)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** With links resolved, as far as it exists. */
export function realPath(path: string): string {
  // Only the system's own call also resolves short names, letter case and mapped drives.
  const real = attempt(() => (HAS_WINDOWS_PATHS ? fs.realpathSync.native : fs.realpathSync)(path));
  const parent = dirname(path);
  return real ?? (parent === path ? path : join(realPath(parent), basename(path)));
}

/** A path as typed, made absolute. Shells leave a `~` alone inside quotes and after `=`. */
export function typedPath(typed: string): string {
  const isInHome = typed === '~' || typed.startsWith(`~${sep}`);
  return resolve(isInHome ? join(homedir(), typed.slice(1)) : typed);
}

export function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
