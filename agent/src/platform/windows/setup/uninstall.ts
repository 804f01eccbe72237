import fs from 'node:fs';
import { join } from 'node:path';
import { attempt, Failure } from '../../../failure';
import { say, warn } from '../../../terminal';
import { isAppListed, UNINSTALL_SCRIPT, unlistApp } from '../installed-apps';
import { PROGRAM_FOLDER, SERVICE_FOLDER, STATE_FOLDER } from '../locations';
import { SYSTEM_ROOT } from '../native';
import { requireTrustedStateFolder } from '../secret-store';
import { removeService, serviceState, stopService } from '../service/control-manager';
import { SERVICE_NAME } from '../service/states';
import { folderAt } from '../version-folders';
import { runAgent } from './agent-command';
import { WOULD_CHANGE } from './guarded';
import { hasProgram, OWN_FOLDER, removeTree } from './program-files';

const isOwn = (folder: string): boolean =>
  OWN_FOLDER.toLowerCase().startsWith(folder.toLowerCase());

function removeState(): void {
  requireTrustedStateFolder();
  const current = folderAt();
  const folder = current && hasProgram(current) ? current : OWN_FOLDER;
  // An administrator may have started an agent by hand.
  for (const command of ['stop', 'remove-decoys']) {
    const { code, errors } = runAgent(folder, [command]);
    if (code === 0) continue;
    throw new Failure(
      `The service is stopped but not removed, as the agent could not clean up. ${errors}`,
    );
  }
  removeTree(STATE_FOLDER);
}

/** The script that started this process then removes the service's folder, which this runs from. */
function removeAllButOwnFolder(): void {
  // While cmd has the script open, deleting it would keep its name in the folder.
  const aside = join(SYSTEM_ROOT, 'Temp', `redoubt-uninstall-${process.pid}.cmd`);
  attempt(() => {
    fs.renameSync(UNINSTALL_SCRIPT, aside);
    fs.rmSync(aside);
  });
  for (const name of fs.readdirSync(PROGRAM_FOLDER)) {
    const path = join(PROGRAM_FOLDER, name);
    if (path !== SERVICE_FOLDER) removeTree(path);
  }
}

/** Resolves to the exit code. */
export async function uninstall({ check }: { check?: boolean }): Promise<number> {
  const hasFolder = fs.existsSync(PROGRAM_FOLDER);
  if (!hasFolder && serviceState() === undefined && !isAppListed()) {
    say('The agent is not installed. Nothing was changed.');
    return 0;
  }
  if (check) {
    say(`Would remove the agent from ${PROGRAM_FOLDER}.`);
    return WOULD_CHANGE;
  }
  if (isOwn(PROGRAM_FOLDER) && !isOwn(SERVICE_FOLDER))
    throw new Failure(`A running program cannot remove itself. Run: cmd /c "${UNINSTALL_SCRIPT}"`);

  await stopService();
  if (fs.existsSync(STATE_FOLDER)) removeState();
  removeService();
  unlistApp();
  if (isOwn(SERVICE_FOLDER)) removeAllButOwnFolder();
  else removeTree(PROGRAM_FOLDER);
  if (serviceState() !== undefined)
    warn(
      `Windows lists the service ${SERVICE_NAME} until the programs that have it open, such as Services, are closed.`,
    );
  say('Removed the agent. In the console it shows as stopped until it is removed there.');
  return 0;
}
