import { basename } from 'node:path';
import { scriptFile } from '@redoubt/detection';
import type { ProcessDetails } from '@redoubt/shared-contracts/findings';

/** What a message calls a process: by its script, if it runs one from a file. */
export function shortNameOf(process: Pick<ProcessDetails, 'name' | 'script'>): string | undefined {
  const script = scriptFile(process);
  return script ? basename(script) : process.name;
}
