/** Installs, upgrades or changes the agent's service, in the steps of install.sh. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { compareAgentVersions } from '@redoubt/shared-contracts/agent-upgrade';
import { attempt, Failure } from '../../../failure';
import { AGENT_VERSION } from '../../../manifest';
import { say, warn } from '../../../terminal';
import { createPrivateFolder } from '../access';
import { isAppListed, listApp, UNINSTALL_SCRIPT } from '../installed-apps';
import {
  LOG_FILE,
  PROGRAM_FOLDER,
  SERVICE_FOLDER,
  SETTINGS_FOLDER,
  STATE_FOLDER,
} from '../locations';
import { requireTrustedStateFolder, secrets } from '../secret-store';
import {
  isRegisteredAs,
  registerService,
  serviceState,
  startService,
  stopService,
} from '../service/control-manager';
import { AUTHORITY_FILE, loadSettings, saveSettings, type Settings } from '../service/settings';
import { STATES } from '../service/states';
import { folderAt, versionIn } from '../version-folders';
import { runAgent, type Outcome } from './agent-command';
import { WOULD_CHANGE } from './guarded';
import { readAuthority, settle, type InstallOptions } from './options';
import {
  hasProgram,
  hasScripts,
  OWN_FOLDER,
  removeTree,
  SERVICE_COMMAND,
  StagedProgram,
  writeScripts,
} from './program-files';

const START_TIMEOUT_MS = 90_000;
const CHECK_MS = 500;

interface Plan {
  given: InstallOptions;
  settings: Settings;
  /** From `--ca-file`. */
  authority: Buffer | undefined;
  /** The installed version's folder, if that version stays. */
  kept: string | undefined;
  version: string;
}

/** An RMM may run an old zip again, which must not undo an upgrade from the console. */
function versionToKeep({ force }: InstallOptions): string | undefined {
  const folder = folderAt();
  if (force || !folder || ![folder, SERVICE_FOLDER].every(hasProgram)) return undefined;
  return compareAgentVersions(versionIn(folder), AGENT_VERSION) >= 0 ? folder : undefined;
}

/** The agent checks every option. The key reaches it in the environment, and is written nowhere. */
function enrol({ given, settings, kept }: Plan, ...more: string[]): Outcome {
  const { key, keyFile, caFile, customer, tag = [] } = given;
  const words = [
    ...settings.options.filter((word) => word !== '--allow-upgrade'),
    ...(caFile === undefined ? [] : [`--ca-file=${caFile}`]),
    ...(keyFile === undefined ? [] : [`--key-file=${keyFile}`]),
    ...(customer === undefined ? [] : [`--customer=${customer}`]),
    ...tag.map((each) => `--tag=${each}`),
  ];
  const environment = {
    ...settings.environment,
    ...(key !== undefined && { REDOUBT_AGENT_KEY: key }),
  };
  return runAgent(kept ?? OWN_FOLDER, ['enroll', ...words, ...more], environment);
}

function isSetUp({ settings, authority, kept }: Plan): boolean {
  return (
    !!kept &&
    isDeepStrictEqual(settings, loadSettings()) &&
    (!authority ||
      isDeepStrictEqual(
        authority,
        attempt(() => fs.readFileSync(AUTHORITY_FILE)),
      )) &&
    isRegisteredAs(SERVICE_COMMAND) &&
    hasScripts() &&
    isAppListed()
  );
}

/** Waits until the agent has tried its first poll, and has not been told there to stop. */
async function start(): Promise<void> {
  await startService();
  const deadline = performance.now() + START_TIMEOUT_MS;
  for (;;) {
    const { code, lines } = runAgent(folderAt() ?? OWN_FOLDER, ['status', '--json']);
    const hasStopped = serviceState() === STATES.stopped;
    if (!hasStopped && code === 0 && !lines.some((line) => line.includes('"starting": true')))
      return;
    if (hasStopped || performance.now() > deadline) {
      const last = attempt(() => fs.readFileSync(LOG_FILE, 'utf8').trim().split('\r\n').at(-1));
      const hint = last ? ` The last line of ${LOG_FILE} is: ${last}` : '';
      throw new Failure(`The agent is installed, but has not started.${hint}`);
    }
    await sleep(CHECK_MS);
  }
}

/** Until the host is enrolled, a failure puts everything back. */
async function stageAndEnrol(
  plan: Plan,
  staged: StagedProgram,
  wasRunning: boolean,
): Promise<void> {
  const made: string[] = [];
  try {
    if (fs.mkdirSync(PROGRAM_FOLDER, { recursive: true })) made.push(PROGRAM_FOLDER);
    if (createPrivateFolder(STATE_FOLDER)) made.push(STATE_FOLDER);
    else if (made.length > 0) throw foreignStateFolder();
    requireTrustedStateFolder();
    if (!plan.kept) staged.copy();
    await stopService();
    const { code, lines, errors } = enrol(plan);
    if (code !== 0) throw new Failure(`${errors} Nothing was changed.`);
    lines.forEach(say);
    if (errors) warn(errors);
  } catch (error) {
    staged.discard();
    made.forEach(removeTree);
    if (wasRunning) await start();
    throw error;
  }
}

function foreignStateFolder(): Failure {
  return new Failure(
    `${STATE_FOLDER} exists, and the installer did not make it. Any user can make a folder there, so it is not trusted. Look at it, remove it, and run this again. Nothing was changed.`,
  );
}

/** Resolves to the exit code. */
export async function install(given: InstallOptions): Promise<number> {
  if (!hasProgram(OWN_FOLDER))
    throw new Failure(
      `${OWN_FOLDER} is not the whole zip from Downloads. Unpack all of it, and run this there.`,
    );
  if (fs.lstatSync(STATE_FOLDER, { throwIfNoEntry: false }) && !fs.existsSync(PROGRAM_FOLDER))
    throw foreignStateFolder();
  requireTrustedStateFolder();

  const kept = versionToKeep(given);
  const plan: Plan = {
    given,
    settings: settle(given, loadSettings()),
    authority: given.caFile === undefined ? undefined : readAuthority(given.caFile),
    kept,
    version: kept ? versionIn(kept) : AGENT_VERSION,
  };
  // A wrong option or customer is found out before an agent is stopped or a folder made.
  const { code, errors } = enrol(plan, '--check');
  if (code !== 0 && code !== WOULD_CHANGE) throw new Failure(`${errors} Nothing was changed.`);

  const isCurrent = code === 0 && isSetUp(plan);
  const isRunning = serviceState() === STATES.running;
  if (isCurrent && isRunning) {
    say(
      `Agent ${plan.version} is already installed in ${PROGRAM_FOLDER} with these options. Nothing was changed.`,
    );
    return 0;
  }
  if (given.check) {
    say(
      isCurrent
        ? `Would start agent ${plan.version}, which is installed but not running.`
        : `Would install the agent in ${PROGRAM_FOLDER}.`,
    );
    return WOULD_CHANGE;
  }

  if (isCurrent) await stopService();
  else {
    const staged = new StagedProgram();
    await stageAndEnrol(plan, staged, isRunning);
    staged.putInPlace();
    writeScripts();
    secrets.makeFolder(SETTINGS_FOLDER);
    if (plan.authority) fs.writeFileSync(AUTHORITY_FILE, plan.authority, { flush: true });
    saveSettings(plan.settings);
    listApp(plan.version);
    registerService(SERVICE_COMMAND);
    say(
      `Installed agent ${plan.version} in ${PROGRAM_FOLDER}. To remove it: cmd /c "${UNINSTALL_SCRIPT}"`,
    );
  }
  await start();
  say(`The agent is running. For its output, see ${LOG_FILE}.`);
  return 0;
}
