import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { Failure, systemCause } from '../failure';
import { typedPath } from '../paths';
import type { Platform } from '../platform/platform';
import type { ProcessIdentity } from '../platform/processes';
import { PrivateFolder } from '../state/private-folder';
import { runningAgentsIn } from '../state/running';
import { defaultStateDir } from '../state/state-folder';
import { say } from '../terminal';
import { loadUpgrade } from '../upgrade/record';

const TIMEOUT_MS = 30_000;

type StopPlatform = Pick<Platform, 'processes' | 'secrets' | 'service'>;

/** For hosts without a service manager, and for the installer. */
export function addStopCommand(program: Command, platform: StopPlatform): void {
  program
    .command('stop')
    .description('stop the running agent cleanly, and wait for it')
    .option('--state-dir <dir>', "the agent's state folder", defaultStateDir(platform.secrets))
    .action(({ stateDir }: { stateDir: string }) => stop(platform, agentIn(platform, stateDir)));
}

/** During an upgrade it is the supervisor, which would otherwise start the old version again. */
function agentIn(platform: StopPlatform, stateDir: string): ProcessIdentity | undefined {
  const upgrade = loadUpgrade(new PrivateFolder(platform.secrets, typedPath(stateDir)));
  if (upgrade && platform.processes.isRunning(upgrade.supervisor)) return upgrade.supervisor;
  try {
    return runningAgentsIn(platform, typedPath(stateDir))[0];
  } catch (error) {
    throw new Failure(
      `Cannot read ${stateDir}: ${systemCause(error)}. Run this as the agent's user.`,
    );
  }
}

async function stop(
  { processes, service }: StopPlatform,
  agent: ProcessIdentity | undefined,
): Promise<void> {
  if (!agent) return say('The agent is not running.');
  service.requestStop(agent.pid);
  const deadline = performance.now() + TIMEOUT_MS;
  while (processes.isRunning(agent)) {
    if (performance.now() > deadline) throw new Failure(`Process ${agent.pid} has not stopped.`);
    await sleep(50);
  }
  say('Stopped.');
}
