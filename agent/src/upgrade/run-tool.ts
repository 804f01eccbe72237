import { execFile, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';
import { Failure, systemCause } from '../failure';
import { noteOwnTool } from '../processes/own-tools';

const MAX_CAUSE_LENGTH = 500;

/** Resolves to what it printed. If it fails, the `Failure` is `failed`, a colon and the cause. */
export async function runTool(
  [program, ...words]: [string, ...string[]],
  failed: string,
  limits: { signal: AbortSignal; timeout?: number },
): Promise<string> {
  try {
    const killSignal = limits.timeout ? 'SIGKILL' : 'SIGTERM';
    const running = promisify(execFile)(program, words, { ...limits, killSignal });
    noteOwnTool(running.child);
    return (await running).stdout.trim();
  } catch (error) {
    limits.signal.throwIfAborted();
    throw new Failure(`${failed}: ${causeOf(error as ExecFileException)}.`);
  }
}

function causeOf(error: ExecFileException): string {
  if (error.killed) return 'it did not end in time';
  if (typeof error.code === 'string') return systemCause(error);
  const lines = (error.stderr ?? '').split('\n').filter((line) => line.trim());
  // Node prints the faulty line of source before the error itself.
  const said = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0];
  return (
    said?.slice(0, MAX_CAUSE_LENGTH).replace(/\.$/, '') ??
    (error.signal ? `it was ended by ${error.signal}` : `it exited with code ${error.code}`)
  );
}
