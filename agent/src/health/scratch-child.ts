import { join } from 'node:path';
import { Failure } from '../failure';
import type { Platform } from '../platform/platform';
import type { ProcessStatus } from '../platform/processes';
import { scratchWriterCommand, scratchWriterOf } from '../platform/scratch-writer';
import { ensure, waitFor } from '../platform/self-check';

const TIMEOUT_MS = 60_000;

/** Starts a child that keeps writing to a file in the folder, and ends it afterwards. */
export async function withWriter<Result>(
  { processes, tools }: Pick<Platform, 'processes' | 'tools'>,
  folder: string,
  use: (child: ProcessStatus, file: string) => Result | Promise<Result>,
): Promise<Result> {
  const file = join(folder, 'written.txt');
  const end = new AbortController();
  let failure: Failure | undefined;
  const limits = { signal: end.signal, timeout: TIMEOUT_MS };
  tools.run(scratchWriterCommand(file), 'a test process failed', limits).catch((error: unknown) => {
    if (error instanceof Failure) failure = error;
  });
  let child: ProcessStatus | undefined;
  try {
    const pid = await waitFor(
      () => scratchWriterOf(file) ?? failure,
      'a test process did not start',
    );
    if (pid instanceof Failure) throw pid;
    // Only an id that this process has started is ever acted on.
    child = tools.isOwn(pid) ? processes.statusOf(pid) : undefined;
    ensure(child, 'a test process cannot be inspected');
    return await use(child, file);
  } finally {
    end.abort();
    await waitFor(() => !child || !processes.isRunning(child), 'a test process did not end');
  }
}
