/** A child of the agent's own, for self-tests to observe and to act on. */
import fs from 'node:fs';
import { attempt } from '../failure';

export const SCRATCH_WRITER_ARGUMENT = '--scratch-writer';

const WRITE_EVERY_MS = 20;
/** It ends by itself, in case its parent cannot end it. */
const LIFE_MS = 60_000;

export function scratchWriterCommand(file: string): [string, ...string[]] {
  return [process.execPath, __filename, SCRATCH_WRITER_ARGUMENT, file];
}

/** Makes a new file, writes its process id there, and keeps adding to it. */
export function runScratchWriter(file: string): void {
  const descriptor = fs.openSync(file, 'wx');
  fs.writeSync(descriptor, `${process.pid}\n`);
  const timer = setInterval(() => fs.writeSync(descriptor, '.'), WRITE_EVERY_MS);
  setTimeout(() => clearInterval(timer), LIFE_MS);
}

/** Undefined until it has begun to write. */
export function scratchWriterOf(file: string): number | undefined {
  const [, pid] = /^(\d+)\n/.exec(attempt(() => fs.readFileSync(file, 'latin1')) ?? '') ?? [];
  return pid === undefined ? undefined : Number(pid);
}
