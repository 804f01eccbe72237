import fs from 'node:fs';
import { attempt } from '../../../failure';
import { isOnNetwork, type Executables } from '../../processes';
import { importedDlls } from './imports';
import { originalName } from './original-name';
import { askForSigner } from './signer-thread';

/** Verifying reads the whole file, and the agent waits for it. */
const MAX_VERIFIED_BYTES = 256 * 1024 * 1024;
const MAX_CACHED = 500;

/** Reads each version of a file once. One that cannot be read has no answer, and is tried again. */
function cached<Answer>(
  read: (file: string, size: number) => Answer | undefined,
): (file: string, scope?: string) => Answer | undefined {
  const answers = new Map<string, Answer | undefined>();
  return (file, scope = '') => {
    const stats = isOnNetwork(file) ? undefined : attempt(() => fs.statSync(file));
    if (!stats?.isFile()) return undefined;
    const key = [file, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, scope].join('|');
    if (answers.has(key)) return answers.get(key);
    if (answers.size >= MAX_CACHED) answers.clear();
    return attempt(() => answers.set(key, read(file, stats.size)).get(key));
  };
}

export const executables: Executables = {
  signerOf: cached((file, size) => (size > MAX_VERIFIED_BYTES ? undefined : askForSigner(file))),
  originalNameOf: cached(originalName),
  importedDllsOf: cached(importedDlls),
};
