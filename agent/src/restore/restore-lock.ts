/**
 * A process that restores says so in the private state folder. That keeps a second restore out, and
 * tells the running agent whose changes are no attack.
 */
import fs from 'node:fs';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { z } from 'zod';
import { STORE_FOLDER } from '../copies/attack-folder';
import { attempt, Failure, systemCause } from '../failure';
import type { ProcessIdentity, ProcessInspector } from '../platform/processes';
import type { PrivateFolder } from '../state/private-folder';

/** The agent may read a restore's changes after it has ended. */
const KEPT_MS = 10 * 60_000;
const MAX_CACHED = 2000;

const registration = z.object({
  pid: z.int(),
  start_time: z.string(),
  at: z.number(),
  is_restoring: z.boolean(),
});

const folderIn = (stateDir: PrivateFolder): PrivateFolder =>
  stateDir.child(STORE_FOLDER, 'restores');

/** Writing first and reading second means that two restores cannot both win. Returns what unlocks. */
export function lockRestores(processes: ProcessInspector, stateDir: PrivateFolder): () => void {
  const folder = folderIn(stateDir);
  const own = processes.ownIdentity();
  const register = (is_restoring: boolean): void =>
    folder.writeJson(`${own.pid}.json`, { ...own, at: Date.now(), is_restoring });
  const unlock = (): void => attempt(() => register(false));
  try {
    folder.make();
    register(true);
  } catch (error) {
    throw new Failure(
      `Cannot write to ${folder.path}: ${systemCause(error)}. Nothing was restored.`,
    );
  }
  for (const name of fs.readdirSync(folder.path)) {
    const other = folder.readJson(name, registration);
    if (!other || other.pid === own.pid) continue;
    if (!processes.isRunning(other) && Date.now() - other.at > KEPT_MS) folder.remove(name);
    if (!other.is_restoring || !processes.isRunning(other)) continue;
    unlock();
    throw new Failure(`Another restore is running (process ${other.pid}). Try again when it ends.`);
  }
  return unlock;
}

export function isRestoring(processes: ProcessInspector, stateDir: PrivateFolder): boolean {
  const folder = folderIn(stateDir);
  return (attempt(() => fs.readdirSync(folder.path)) ?? []).some((name) => {
    const registered = folder.readJson(name, registration);
    return !!registered?.is_restoring && processes.isRunning(registered);
  });
}

/** Recognises the changes that restores make. */
export class RestoreRecognizer {
  /** A restore registers before it writes, so the answer for another process never changes. */
  private readonly known = new Map<string, boolean>();
  private readonly folder: PrivateFolder;

  constructor(stateDir: PrivateFolder) {
    this.folder = folderIn(stateDir);
  }

  isRestore({ writers = [] }: FileEvent): boolean {
    return writers.length > 0 && writers.every(({ process }) => process && this.restores(process));
  }

  private restores({ pid, start_time }: Partial<ProcessIdentity>): boolean {
    const key = `${pid}:${start_time}`;
    const name = `${pid}.json`;
    const restores =
      this.known.get(key) ??
      (this.folder.has(name) &&
        attempt(() => this.folder.readJson(name, registration))?.start_time === start_time);
    if (this.known.size >= MAX_CACHED) this.known.clear();
    if (restores || pid !== process.pid) this.known.set(key, restores);
    return restores;
  }
}
