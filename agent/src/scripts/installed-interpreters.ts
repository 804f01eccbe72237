import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { hasName } from '@redoubt/detection/policies';
import type { InterpreterSignature } from '@redoubt/shared-contracts/script-rules';
import { attempt } from '../failure';
import { isOnNetwork } from '../platform/processes';

const CACHE_MS = 5 * 60_000;

/** A program's start has its headers and build id. Reading it costs the same at any size. */
const head = Buffer.alloc(4096);

function fingerprint(file: string): string | undefined {
  if (isOnNetwork(file)) return undefined;
  return attempt(() => {
    const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const length = fs.readSync(descriptor, head, 0, head.length, 0);
      return createHash('sha256').update(head.subarray(0, length)).digest('hex');
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Recognises a copy of an interpreter that is installed on this host, whatever it is called. */
export class InstalledInterpreters {
  private names = new Map<string | undefined, string>();
  private readAt = -Infinity;

  constructor(
    private readonly programFolders: string[],
    private readonly catalogue: InterpreterSignature[],
  ) {
    this.read();
  }

  nameOf(program: string): string | undefined {
    if (performance.now() - this.readAt > CACHE_MS) this.read();
    const print = fingerprint(program);
    return print && this.names.get(print);
  }

  private read(): void {
    const isInterpreter = (name: string): boolean =>
      this.catalogue.some((each) => hasName(each, name));
    const folders = [...this.programFolders, ...(process.env.PATH ?? '').split(delimiter)];
    const files = [
      ...new Set(folders.flatMap((folder) => attempt(() => fs.realpathSync(folder)) ?? [])),
    ]
      .flatMap((folder) =>
        (attempt(() => fs.readdirSync(folder)) ?? [])
          .filter(isInterpreter)
          .map((name) => join(folder, name)),
      )
      .flatMap((link) => attempt(() => fs.realpathSync(link)) ?? [])
      // `sh` may lead to BusyBox, which is every other tool as well.
      .filter((file) => isInterpreter(basename(file)));
    this.names = new Map(files.map((file) => [fingerprint(file), basename(file)]));
    this.readAt = performance.now();
  }
}
