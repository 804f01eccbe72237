import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCause } from '../../failure';
import { ensure, type SelfCheck } from '../self-check';
import { fileSystem } from './files/file-system';

/** libuv's flag for an open that shares nothing. */
const EXCLUSIVE = 0x1000_0000;
const HELD_MS = 300;
const TEXT = 'text for the self-test';

export const fileChecks: SelfCheck[] = [{ name: 'Reading a file', run: readsQuietly }];

async function readsQuietly(scratch: string): Promise<string> {
  const folder = join(scratch, 'a'.repeat(150), 'b'.repeat(150));
  const path = join(folder, 'read.txt');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path, TEXT);

  const file = fileSystem.openToRead(path);
  ensure(file, 'a file with a long path cannot be opened');
  // In another thread, as Windows makes it wait until the file is closed here.
  const refusal = fs.promises.open(path, fs.constants.O_RDWR | EXCLUSIVE).then(
    (handle) => handle.close(),
    (error: unknown) => systemCause(error),
  );
  const content = Buffer.alloc(TEXT.length);
  try {
    file.read(content, 0);
    await sleep(HELD_MS);
  } finally {
    file.close();
  }
  const cause = await refusal;
  ensure(!cause, `it made an exclusive open fail: ${cause ?? ''}`);
  ensure(content.toString() === TEXT, 'its content was not read');
  return 'it was read by a long path, and an exclusive open meanwhile did not fail';
}
