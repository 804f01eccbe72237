import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { isRunning } from '../attribution/proc';
import { Failure, systemCause } from '../failure';
import { typedPath } from '../paths';
import { runningAgentsIn, type RunningAgent } from '../state/running';
import { defaultStateDir } from '../state/state-folder';
import { say } from '../terminal';

const PATIENCE_MS = 30_000;

/** For hosts without a service manager, and for the installer. */
export function addControlCommands(program: Command): void {
  const add = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--state-dir <dir>', "the agent's state folder", defaultStateDir());

  add('status', 'say whether the agent is running; exit with 1 if not').action(
    ({ stateDir }: { stateDir: string }) => {
      const agent = agentIn(stateDir);
      if (!agent) throw new Failure(`No agent is running with the state folder ${stateDir}.`);
      say(
        `Running as process ${agent.pid}. Watching ${agent.folders?.join(', ') || 'nothing yet'}.`,
      );
    },
  );

  add('stop', 'stop the running agent cleanly, and wait for it').action(
    ({ stateDir }: { stateDir: string }) => stop(agentIn(stateDir)),
  );
}

function agentIn(stateDir: string): RunningAgent | undefined {
  try {
    return runningAgentsIn(typedPath(stateDir))[0];
  } catch (error) {
    throw new Failure(
      `Cannot read ${stateDir}: ${systemCause(error)}. Run this as the agent's user.`,
    );
  }
}

async function stop(agent: RunningAgent | undefined): Promise<void> {
  if (!agent) return say('The agent is not running.');
  process.kill(agent.pid, 'SIGTERM');
  const deadline = performance.now() + PATIENCE_MS;
  while (isRunning(agent)) {
    if (performance.now() > deadline) throw new Failure(`Process ${agent.pid} has not stopped.`);
    await sleep(50);
  }
  say('Stopped.');
}
