import { spawnSync } from 'node:child_process';
import { systemCause } from '../../../failure';
import { STATE_FOLDER } from '../locations';
import { programIn } from '../version-folders';

export interface Outcome {
  code: number | null;
  lines: string[];
  errors: string;
}

/** Runs a command of the agent in `folder`, on the service's state folder. */
export function runAgent(
  folder: string,
  words: string[],
  environment: NodeJS.ProcessEnv = {},
): Outcome {
  const [node, program] = programIn(folder);
  const { status, stdout, stderr, error } = spawnSync(
    node,
    [program, ...words, `--state-dir=${STATE_FOLDER}`],
    {
      env: { ...process.env, ...environment },
      stdio: ['ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      windowsHide: true,
    },
  );
  if (error) return { code: null, lines: [], errors: `Cannot run ${node}: ${systemCause(error)}.` };
  const lines = stdout.split('\n').filter(Boolean);
  const errors = stderr.trim().replaceAll('\n', ' ');
  if (status === 0 || errors) return { code: status, lines, errors };
  // Windows says nothing of a program that crashes, or that another one ends.
  const ending = `The agent's ${words[0]} command exited with code ${status}, and gave no reason.`;
  return { code: status, lines, errors: ending };
}
