import { Failure, systemCause } from '../failure';
import { isWithin, isWritable, realPath, typedPath } from '../paths';
import {
  homeFolder,
  runningAgentsIn,
  type RunningAgent,
  type StatePlatform,
} from '../state/running';
import { defaultStateDir } from '../state/state-folder';
import { existingFolder } from './watch-option';

export interface DrillOptions {
  stateDir?: string;
  watch?: string;
}

/** The running agent that the options point to, and a folder of its in which to hold the drill. */
export function findAgent(
  platform: StatePlatform,
  options: DrillOptions,
): { agent: RunningAgent; folder: string } {
  const wanted = options.watch === undefined ? undefined : realPath(existingFolder(options.watch));
  const running = runningAgents(platform, options.stateDir);
  const [agent, ...others] = running.filter(
    ({ folders }) => !wanted || !folders || folders.some((folder) => isWithin(wanted, folder)),
  );

  if (!agent) {
    throw new Failure(
      `No running agent watches ${wanted}. Give --watch a folder of one that does: ${list(running)}.`,
    );
  }
  if (others.length > 0) {
    throw new Failure(`Several agents are running. Choose one: ${list([agent, ...others])}.`);
  }
  if (!agent.folders) {
    throw new Failure('The agent is still starting. Try again once it has printed "Watching".');
  }

  const candidates = wanted ? [wanted] : agent.folders;
  const folder = candidates.find(isWritable);
  if (!folder) {
    throw new Failure(
      `This user cannot write to ${candidates.join(' or ') || 'any watched folder'}. Give --watch a watched folder, or one inside it, where the drill may make its files.`,
    );
  }
  return { agent, folder };
}

export function runningAgents(
  platform: StatePlatform,
  stateDir: string | undefined,
): RunningAgent[] {
  const places =
    stateDir === undefined
      ? [homeFolder(), defaultStateDir(platform.secrets)]
      : [typedPath(stateDir)];
  const found = places.flatMap((place) => {
    try {
      return runningAgentsIn(platform, place);
    } catch (error) {
      throw new Failure(
        `Cannot read ${place}: ${systemCause(error)}. Run this as the user that runs the agent.`,
      );
    }
  });
  if (found.length === 0) {
    const where = stateDir === undefined ? 'as this user' : `with the state folder ${stateDir}`;
    throw new Failure(
      `No agent is running ${where}. Start one with "redoubt-agent run" and leave it running, or name its state folder with --state-dir.`,
    );
  }
  return [...new Map(found.map((agent) => [agent.pid, agent])).values()];
}

function list(agents: RunningAgent[]): string {
  return agents
    .map(
      ({ state_dir, folders = [] }) => `--state-dir ${state_dir} (watches ${folders.join(', ')})`,
    )
    .join(' or ');
}
