import { z } from 'zod';
import { attempt } from '../failure';
import { findFile, loadFile, removeFile, saveFile } from '../state/overflow';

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

const FILE = 'isolation.json';

export function loadRecord(stateDir: string): IsolationRecord | undefined {
  return attempt(() => loadFile(stateDir, FILE, record));
}

export function saveRecord(stateDir: string, isolation: IsolationRecord): void {
  saveFile(stateDir, FILE, isolation);
}

export function hasRecord(stateDir: string): boolean {
  return !!findFile(stateDir, FILE);
}

export function removeRecord(stateDir: string): void {
  removeFile(stateDir, FILE);
}
