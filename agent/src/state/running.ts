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
import { readJson } from './files';
import { placesOf, removeFile, saveFile, unlessDiskFull } from './overflow';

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
  /** Until its first poll has been tried, which may yet tell it that it is revoked. */
  starting: z.boolean().optional(),
  /** Why its polls are not getting through, if they are not. */
  server_problem: z.string().optional(),
  /** Those that wait in its memory, as the disk would not take them. */
  unsaved_reports: z.int().optional(),
  /** Absent until the agent is watching. */
  folders: z.array(z.string()).optional(),
  protection: protectionStatus.optional().catch(undefined),
});
export type RunningAgent = z.infer<typeof runningAgent>;

type Delivery = Pick<RunningAgent, 'server_problem' | 'unsaved_reports'>;

export interface Announcement {
  update(folders: string[], protection: ProtectionStatus): void;
  markStarted(): void;
  noteDelivery(delivery: Delivery): void;
  withdraw(): void;
}

/** The user's own Redoubt folder. */
export function homeFolder(): string {
  return join(homedir(), '.redoubt');
}

export function announce(stateDir: string): Announcement {
  const name = join('running', `${process.pid}.json`);
  const note: RunningAgent = { ...ownIdentity(), state_dir: stateDir, starting: true };
  const write = (folder: string): void => saveFile(folder, name, note);
  const inBothPlaces = (act: (folder: string) => void): void => {
    for (const folder of [stateDir, homeFolder()]) {
      try {
        act(folder);
      } catch {
        // A service may have no home. Only a drill's convenience is lost.
      }
    }
  };

  // With no room anywhere, protection matters more than the lock.
  unlessDiskFull(() => write(stateDir));
  inBothPlaces(removeStaleNotes);
  return {
    update(folders, protection) {
      Object.assign(note, { folders, protection });
      inBothPlaces(write);
    },
    markStarted() {
      delete note.starting;
      inBothPlaces(write);
    },
    noteDelivery(delivery) {
      const before = JSON.stringify(note);
      if (JSON.stringify(Object.assign(note, delivery)) !== before) inBothPlaces(write);
    },
    withdraw: () => inBothPlaces((folder) => removeFile(folder, name)),
  };
}

/** The live agents with a note in this state folder or home folder. */
export function runningAgentsIn(folder: string): RunningAgent[] {
  return placesOf(folder)
    .flatMap(notesIn)
    .flatMap(({ agent }) => (agent && isRunning(agent) ? [agent] : []))
    .filter(({ pid }, index, all) => all.findIndex((each) => each.pid === pid) === index);
}

function removeStaleNotes(folder: string): void {
  for (const { file, agent } of placesOf(folder).flatMap(notesIn)) {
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
