import fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from './failure';

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** With links resolved, as far as it exists. */
export function realPath(path: string): string {
  return attempt(() => fs.realpathSync(path)) ?? join(realPath(dirname(path)), basename(path));
}

/** A path as typed, made absolute. Shells leave a `~` alone inside quotes and after `=`. */
export function typedPath(typed: string): string {
  return resolve(/^~(\/|$)/.test(typed) ? join(homedir(), typed.slice(1)) : typed);
}
