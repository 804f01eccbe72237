import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../../failure';
import { blockFor } from '../../block-for';
import { toRaw } from '../../raw-path';
import type { ChangeReader } from './change-reader';

const TIMEOUT_MS = 5000;

/**
 * Whether a recursive watch misses the folders that were there before it, as Wine's does. Changes
 * come in order, so one that is missing when a later one has come will never come.
 */
export function missesOldFolders(reader: ChangeReader): boolean {
  const folder = attempt(() => fs.mkdtempSync(join(tmpdir(), 'redoubt-probe-')));
  if (!folder) return false;
  const misses = attempt(() => probe(reader, folder));
  attempt(() => fs.rmSync(folder, { recursive: true, force: true }));
  return misses ?? false;
}

function probe(reader: ChangeReader, folder: string): boolean {
  const [inner, outer] = [join('old', 'inner'), 'outer'];
  const seen = new Set<string>();
  fs.mkdirSync(join(folder, 'old'));
  const end = reader.watch(toRaw(folder), true, {
    onChange: (path) => seen.add(path),
    onOverflow: () => undefined,
    onError: () => undefined,
  });
  try {
    for (const path of [inner, outer]) fs.writeFileSync(join(folder, path), '');
    const deadline = performance.now() + TIMEOUT_MS;
    while (!seen.has(outer) && performance.now() < deadline) {
      blockFor(2);
      reader.drain();
    }
    return seen.has(outer) && !seen.has(inner);
  } finally {
    end();
  }
}
