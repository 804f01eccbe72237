import { createHash } from 'node:crypto';
import { FINDING_LIMITS } from '@redoubt/shared-contracts/findings';
import { plainWindowsPath } from '@redoubt/shared-contracts/windows';
import type { Hit } from '../../core/database/tables/damage';
import { cut, storable } from '../../core/database/text';

/** An index entry holds 2,704 bytes, and a character of a JavaScript string takes up to three. */
export const MAX_KEY_LENGTH = 800;

/** No key sorts after it. */
export const LAST_KEY = '\u{10FFFF}'.repeat(MAX_KEY_LENGTH / 2 + 1);

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** A long path's key begins as the path does, and so sorts nearly where the path would. */
export function keyOf(path: string): Pick<Hit, 'path_key' | 'long_path'> {
  if (path.length <= MAX_KEY_LENGTH) return { path_key: path, long_path: null };
  const path_key = storable(path.slice(0, MAX_KEY_LENGTH)) + sha256(path);
  return { path_key, long_path: path };
}

/** The least key that sorts after this one, as no text holds NUL. */
export function keyAfter(key: string): string {
  return `${key}\u0001`;
}

/** One spelling for a Windows file, however its host wrote it. Letter case stays as the host gave it. */
export function listedPath(path: string): string {
  return cut(plainWindowsPath(path), FINDING_LIMITS.text);
}

/** A Linux name may hold a backslash, so the separator is that of the path's kind. */
export function folderOf(path: string): string {
  const end = path.lastIndexOf(path.startsWith('/') ? '/' : '\\');
  return end > 0 ? path.slice(0, end) : '/';
}

/** In the form in which the database returns a uuid. */
export function folderIdOf(folder: string): string {
  return sha256(folder).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

/** A disk is no file to restore. It shows among the gaps. */
export function isDevice(path: string): boolean {
  return path.startsWith('/dev/') && !path.startsWith('/dev/shm/');
}
