import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** A path as typed, made absolute. Shells leave a `~` alone inside quotes and after `=`. */
export function typedPath(typed: string): string {
  return resolve(/^~(\/|$)/.test(typed) ? join(homedir(), typed.slice(1)) : typed);
}
