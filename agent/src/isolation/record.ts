import fs from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../failure';
import { readJson, writeJson } from '../state/files';

const record = z.object({
  format: z.literal(1),
  /** The server, or the proxy that leads to it. */
  host: z.string(),
  addresses: z.array(z.union([z.ipv4(), z.ipv6()])),
  port: z.int(),
  minutes: z.number(),
  until: z.iso.datetime(),
});
export type IsolationRecord = z.infer<typeof record>;

const fileIn = (stateDir: string): string => join(stateDir, 'isolation.json');

export function loadRecord(stateDir: string): IsolationRecord | undefined {
  return attempt(() => readJson(fileIn(stateDir), record));
}

export function saveRecord(stateDir: string, isolation: IsolationRecord): void {
  writeJson(fileIn(stateDir), isolation);
}

export function hasRecord(stateDir: string): boolean {
  return fs.existsSync(fileIn(stateDir));
}

export function removeRecord(stateDir: string): void {
  fs.rmSync(fileIn(stateDir), { force: true });
}
