import { execFile, type ChildProcess, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';
import { Failure, systemCause } from '../../failure';
import type { Tools } from '../tools';

const MAX_CAUSE_LENGTH = 500;
/** The event of a start can be read after the program has ended. */
const GRACE_MS = 5000;

const started = new Set<number>();

export const tools: Tools = {
  async run([program, ...words], failed, limits) {
    try {
      // One that is only interrupted may clean up, as a drill does.
      const killSignal = limits.timeout ? 'SIGKILL' : 'SIGTERM';
      const running = promisify(execFile)(program, words, { ...limits, killSignal });
      remember(running.child);
      return (await running).stdout.trim();
    } catch (error) {
      limits.signal.throwIfAborted();
      throw new Failure(`${failed}: ${causeOf(error as ExecFileException)}.`);
    }
  },
  isOwn: (pid) => started.has(pid),
};

function remember(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  started.add(pid);
  child.once('exit', () => setTimeout(() => started.delete(pid), GRACE_MS).unref());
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
