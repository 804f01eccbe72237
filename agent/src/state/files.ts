import fs from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { errorCode } from '../failure';

export const UNFINISHED_SUFFIX = '.unfinished';

export function makePrivateFolder(path: string): void {
  const firstMade = fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  if (firstMade === undefined) return;
  for (let made = path; made.length >= firstMade.length; made = dirname(made)) {
    syncFolder(dirname(made));
  }
}

/** After a crash or a power cut, the file holds either all of the text or what it held before. */
export function writeDurably(path: string, text: string): void {
  const unfinished = path + UNFINISHED_SUFFIX;
  try {
    const descriptor = fs.openSync(unfinished, 'w', 0o600);
    try {
      fs.writeFileSync(descriptor, text);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(unfinished, path);
  } catch (error) {
    fs.rmSync(unfinished, { force: true });
    throw error;
  }
  syncFolder(dirname(path));
}

export function writeJson(path: string, value: unknown): void {
  writeDurably(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Undefined when the file is missing or does not hold what the schema describes. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(fs.readFileSync(path, 'utf8'))).data;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function syncFolder(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
