/**
 * A running agent leaves a note in its state folder, which is its lock, and another in the user's
 * home, by which `drill` and `status` find it. A note counts only while its process lives.
 */
import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { coverage } from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { errorCode } from '../failure';
import { isRunning, ownIdentity } from '../attribution/proc';
import { makePrivateFolder, readJson, writeJson } from './files';

const protectionStatus = coverage.omit({ folders: true }).extend({
  organization: z.string(),
  file_count: z.int(),
  decoy_count: z.int(),
  sensitivity: z.string(),
  alert_only_mode: z.boolean(),
  wiper_alert_only_mode: z.boolean(),
});
export type ProtectionStatus = z.infer<typeof protectionStatus>;

const runningAgent = z.object({
  pid: z.int(),
  start_time: z.string(),
  state_dir: z.string(),
  /** Absent until the agent is watching. */
  folders: z.array(z.string()).optional(),
  protection: protectionStatus.optional().catch(undefined),
});
export type RunningAgent = z.infer<typeof runningAgent>;

export interface Announcement {
  update(folders: string[], protection: ProtectionStatus): void;
  withdraw(): void;
}

/** The user's own Redoubt folder. */
export function homeFolder(): string {
  return join(homedir(), '.redoubt');
}

export function announce(stateDir: string): Announcement {
  const noteIn = (folder: string): string => join(folder, 'running', `${process.pid}.json`);
  const write = (folder: string, folders?: string[], protection?: ProtectionStatus): void => {
    makePrivateFolder(join(folder, 'running'));
    writeJson(noteIn(folder), { ...ownIdentity(), state_dir: stateDir, folders, protection });
  };
  const inBothPlaces = (act: (folder: string) => void): void => {
    for (const folder of [stateDir, homeFolder()]) {
      try {
        act(folder);
      } catch {
        // A service may have no home, and a disk may fill. Only a drill's convenience is lost.
      }
    }
  };

  write(stateDir);
  inBothPlaces(removeStaleNotes);
  return {
    update: (folders, protection) => inBothPlaces((folder) => write(folder, folders, protection)),
    withdraw: () => inBothPlaces((folder) => fs.rmSync(noteIn(folder), { force: true })),
  };
}

/** The live agents with a note in this state folder or home folder. */
export function runningAgentsIn(folder: string): RunningAgent[] {
  return notesIn(folder).flatMap(({ agent }) => (agent && isRunning(agent) ? [agent] : []));
}

function removeStaleNotes(folder: string): void {
  for (const { file, agent } of notesIn(folder)) {
    if (agent && !isRunning(agent)) fs.rmSync(file, { force: true });
  }
}

function notesIn(folder: string): { file: string; agent?: RunningAgent }[] {
  try {
    return fs
      .readdirSync(join(folder, 'running'))
      .filter((name) => name.endsWith('.json'))
      .map((name) => join(folder, 'running', name))
      .map((file) => ({ file, agent: readJson(file, runningAgent) }));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}
