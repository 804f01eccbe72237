import { join } from 'node:path';
import { z } from 'zod';
import { readJson, writeJson } from '../state/files';

const FORMAT = 1;
const FILE = 'suspended.json';

const identity = z.object({ pid: z.int(), start_time: z.string() });

const suspension = identity.extend({
  name: z.string(),
  path: z.string().optional(),
  suspended_at: z.string(),
  /** Those that were stopped with it, and are resumed with it. */
  descendants: z.array(identity),
});
export type Suspension = z.infer<typeof suspension>;

const saved = z.object({ format: z.literal(FORMAT), processes: z.array(suspension) });

export function loadSuspensions(stateDir: string): Suspension[] {
  return readJson(join(stateDir, FILE), saved)?.processes ?? [];
}

export function saveSuspensions(stateDir: string, processes: Suspension[]): void {
  writeJson(join(stateDir, FILE), { format: FORMAT, processes });
}
