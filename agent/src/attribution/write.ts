import fs from 'node:fs';
import { dirname } from 'node:path';
import type { TouchedFile } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { attempt } from '../failure';

/** The least damage that the samples of a file show. */
const MIN_DAMAGED_BYTES = 512;
const MIN_WHOLE_SHARE = 0.9;

/** A harmful change, with the facts that help to find its writer. */
export interface Write {
  path: string;
  /** The file that has replaced it, if it was deleted. */
  copy?: string;
  /** The watched folder. */
  folder: string;
  /** The writer has written at least so many bytes. */
  size: number;
  /** When the file was changed, in epoch milliseconds. */
  at: number;
}

/** `file` is what the rules made of the event, which for a deletion may name a copy. */
export function writeOf(event: FileEvent, folder: string, file: TouchedFile | undefined): Write {
  const { path } = event;
  const copy = file?.action === 'replaced' ? file : undefined;
  const changed = event.kind === 'file.deleted' ? (copy?.new_path ?? dirname(path)) : path;
  // The sensor may have read it long after the change, by when the writer has ended.
  const at = Math.min(event.at, attempt(() => fs.lstatSync(changed).ctimeMs) ?? event.at);
  if (event.kind === 'file.deleted')
    return { path, copy: copy?.new_path, folder, at, size: copy?.size ?? 0 };

  const { before, after } = event;
  const { size = 0, random_share = 0, blank_share = 0, core_digest } = after ?? {};
  const keepsCore = core_digest !== undefined && core_digest === before?.core_digest;
  const isWhole = !keepsCore && Math.max(random_share, blank_share) >= MIN_WHOLE_SHARE;
  const isPartial = !isWhole && size === (before?.size ?? size);
  return { path, folder, at, size: isPartial ? Math.min(size, MIN_DAMAGED_BYTES) : size };
}
