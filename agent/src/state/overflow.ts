/**
 * The files that an agent cannot work without, and that its commands read. While their disk is full
 * they are kept in shared memory, which outlasts the agent and not the host's next start.
 */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { constants } from 'node:os';
import type { z } from 'zod';
import { attempt, errorCode } from '../failure';
import { realPath } from '../paths';
import { makePrivateFolder, readJson, writeDurably, writeJson } from './files';

function isDiskFull(error: unknown): boolean {
  // Node has no name for a quota's error.
  const isOverQuota = (error as NodeJS.ErrnoException).errno === -constants.errno.EDQUOT;
  return isOverQuota || errorCode(error) === 'ENOSPC' || errorCode(error) === 'EFBIG';
}

export function unlessDiskFull(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

function overflowPath(folder: string): string {
  const id = createHash('sha256').update(realPath(folder)).digest('hex').slice(0, 32);
  return `/dev/shm/redoubt-agent-${id}`;
}

/** Anyone can make a folder there, so it counts only if it is private to the right user. */
function overflowOf(folder: string): string | undefined {
  const path = overflowPath(folder);
  const stats = attempt(() => fs.lstatSync(path));
  if (!stats?.isDirectory() || stats.mode & 0o077) return undefined;
  const owners = [process.getuid?.(), attempt(() => fs.statSync(folder).uid)];
  return owners.includes(stats.uid) ? path : undefined;
}

/** Where the folder's files may be, the newer first. */
export function placesOf(folder: string): string[] {
  const overflow = overflowOf(folder);
  return overflow ? [overflow, folder] : [folder];
}

/** The place of the file's latest version, if there is one. */
export function findFile(folder: string, name: string): string | undefined {
  return placesOf(folder)
    .map((place) => join(place, name))
    .find((file) => fs.existsSync(file));
}

export function loadFile<Value>(
  folder: string,
  name: string,
  schema: z.ZodType<Value>,
): Value | undefined {
  return readJson(findFile(folder, name) ?? join(folder, name), schema);
}

export function saveFile(folder: string, name: string, value: unknown): void {
  const writeIn = (place: string): void => {
    makePrivateFolder(dirname(join(place, name)));
    writeJson(join(place, name), value);
  };
  try {
    writeIn(folder);
    removeFromOverflow(folder, name);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    attempt(() => fs.mkdirSync(overflowPath(folder), 0o700));
    const overflow = overflowOf(folder);
    if (!overflow) throw error;
    writeIn(overflow);
  }
}

export function removeFile(folder: string, name: string): void {
  removeFromOverflow(folder, name);
  fs.rmSync(join(folder, name), { force: true });
}

/** Moves to the disk what it has room for again. Notes of running agents stay where they are. */
export function moveBack(folder: string): void {
  const overflow = overflowOf(folder);
  if (!overflow) return;
  attempt(() => {
    for (const name of fs.readdirSync(overflow).filter((each) => each.endsWith('.json'))) {
      makePrivateFolder(folder);
      writeDurably(join(folder, name), fs.readFileSync(join(overflow, name), 'utf8'));
      removeFromOverflow(folder, name);
    }
  });
}

function removeFromOverflow(folder: string, name: string): void {
  const overflow = overflowOf(folder);
  if (!overflow) return;
  fs.rmSync(join(overflow, name), { force: true });
  // Each goes only if it is empty.
  for (const each of [dirname(join(overflow, name)), overflow]) attempt(() => fs.rmdirSync(each));
}
