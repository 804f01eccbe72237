/** The latest upgrade. The old agent writes it, and the new one reads it too. */
import { z } from 'zod';
import { DRILL_KINDS } from '../drill/drill';
import { attempt } from '../failure';
import { loadFile, removeFile, saveFile } from '../state/fallback';
import type { PrivateFolder } from '../state/private-folder';

const FORMAT = 1;
const FILE = 'upgrade.json';

const saved = z.object({
  format: z.literal(FORMAT),
  command_id: z.string(),
  from_version: z.string(),
  to_version: z.string(),
  /** The new version's folder in the installation. */
  folder: z.string(),
  drill: z.enum(DRILL_KINDS),
  timeout_seconds: z.number(),
  /** The process of supervise.sh, or of the Windows service. */
  supervisor: z.object({ pid: z.int(), start_time: z.string() }),
  /** The new agent ended by itself before it had passed. */
  ended: z.boolean().optional(),
  /** Why else it did not pass. Completes "Version 2.0 …". */
  failure: z.string().optional(),
});
export type UpgradeRecord = Omit<z.infer<typeof saved>, 'format'>;

export function loadUpgrade(stateDir: PrivateFolder): UpgradeRecord | undefined {
  return attempt(() => loadFile(stateDir, FILE, saved));
}

export function saveUpgrade(stateDir: PrivateFolder, record: UpgradeRecord): void {
  saveFile(stateDir, FILE, { format: FORMAT, ...record });
}

export function removeUpgrade(stateDir: PrivateFolder): void {
  attempt(() => removeFile(stateDir, FILE));
}
