/**
 * A running agent keeps a status file in its state folder, which is its lock, and another in the user's
 * home, by which `drill` and `status` find it. A file counts only while its process lives.
 */
import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { coverage } from '@redoubt/shared-contracts/agent-protocol';
import { copiesStatus } from '@redoubt/shared-contracts/copies';
import { z } from 'zod';
import { errorCode } from '../failure';
import type { Platform } from '../platform/platform';
import type { ProcessInspector } from '../platform/processes';
import { locationsOf, removeFile, saveFile, unlessDiskFull } from './fallback';
import { PrivateFolder } from './private-folder';

const FOLDER = 'running';

export type StatePlatform = Pick<Platform, 'processes' | 'secrets'>;

const protectionStatus = coverage.omit({ folders: true }).extend({
  organization: z.string(),
  file_count: z.int(),
  decoy_count: z.int(),
  copies: copiesStatus.optional(),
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

export interface StatusFile {
  update(folders: string[], protection: ProtectionStatus): void;
  markStarted(): void;
  noteDelivery(delivery: Delivery): void;
  remove(): void;
}

/** The user's own Redoubt folder. */
export function homeFolder(): string {
  return join(homedir(), '.redoubt');
}

export function createStatusFile(
  { processes, secrets }: StatePlatform,
  stateDir: PrivateFolder,
): StatusFile {
  const name = join(FOLDER, `${process.pid}.json`);
  const status: RunningAgent = {
    ...processes.ownIdentity(),
    state_dir: stateDir.path,
    starting: true,
  };
  const write = (folder: PrivateFolder): void => saveFile(folder, name, status);
  const usesHome = secrets.sharesStatusWithHome || stateDir.path !== secrets.systemFolder;
  const places = usesHome ? [stateDir, new PrivateFolder(secrets, homeFolder())] : [stateDir];
  const inBothPlaces = (act: (folder: PrivateFolder) => void): void => {
    for (const folder of places) {
      try {
        act(folder);
      } catch {
        // A service may have no home. Only a drill's convenience is lost.
      }
    }
  };

  // With no room anywhere, protection matters more than the lock.
  unlessDiskFull(() => write(stateDir));
  inBothPlaces((folder) => removeStale(processes, folder));
  return {
    update(folders, protection) {
      Object.assign(status, { folders, protection });
      inBothPlaces(write);
    },
    markStarted() {
      delete status.starting;
      inBothPlaces(write);
    },
    noteDelivery(delivery) {
      const before = JSON.stringify(status);
      if (JSON.stringify(Object.assign(status, delivery)) !== before) inBothPlaces(write);
    },
    remove: () => inBothPlaces((folder) => removeFile(folder, name)),
  };
}

/** The live agents with a status file in this state folder or home folder. */
export function runningAgentsIn(
  { processes, secrets }: StatePlatform,
  path: string,
): RunningAgent[] {
  return locationsOf(new PrivateFolder(secrets, path))
    .flatMap(statusFilesIn)
    .flatMap(({ agent }) => (agent && processes.isRunning(agent) ? [agent] : []))
    .filter(({ pid }, index, all) => all.findIndex((each) => each.pid === pid) === index);
}

function removeStale(processes: ProcessInspector, folder: PrivateFolder): void {
  for (const { file, agent } of locationsOf(folder).flatMap(statusFilesIn)) {
    if (agent && !processes.isRunning(agent)) fs.rmSync(file, { force: true });
  }
}

function statusFilesIn(parent: PrivateFolder): { file: string; agent?: RunningAgent }[] {
  const folder = parent.child(FOLDER);
  try {
    return fs
      .readdirSync(folder.path)
      .filter((name) => name.endsWith('.json'))
      .map((name) => ({ file: folder.pathOf(name), agent: folder.readJson(name, runningAgent) }));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}
