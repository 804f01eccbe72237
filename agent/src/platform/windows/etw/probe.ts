import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../../failure';
import { scratchWriterCommand, scratchWriterOf } from '../../scratch-writer';
import { ensure, waitFor } from '../../self-check';
import type { Operation } from './messages';
import type { TraceProcess } from './trace-process';

/**
 * Every call can report success where ETW does nothing, as under Wine. So this throws a `Failure`
 * unless the trace shows a child's start and its write, both under the child's process id.
 */
export async function probe(trace: TraceProcess): Promise<void> {
  const ensureRunning = (): void => {
    if (trace.endedBecause) throw new Failure(trace.endedBecause);
  };
  await waitFor(() => trace.isReady || trace.endedBecause, 'its process did not start');
  ensureRunning();

  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'redoubt-etw-')));
  const file = join(folder, 'probe');
  const [program, ...args] = scratchWriterCommand(file);
  const child = spawn(program, args, { stdio: 'ignore', windowsHide: true });
  const ended = once(child, 'exit').catch(() => undefined);
  const writers = new Set<number>();
  let hasSeenStart = false;
  const note = (operation: Operation): void => {
    if (operation.action === 'start') hasSeenStart ||= operation.pid === child.pid;
    if (operation.action === 'write' && operation.path.toLowerCase() === file.toLowerCase())
      writers.add(operation.pid);
  };

  trace.on('operation', note);
  try {
    await waitFor(
      () => scratchWriterOf(file) ?? trace.endedBecause,
      'a test process did not start',
    );
    await trace.sync();
    ensureRunning();
    ensure(writers.size > 0, 'it did not report a test write');
    ensure(child.pid && writers.has(child.pid), 'it named the wrong process for a test write');
    ensure(hasSeenStart, "it did not report a test process's start");
  } finally {
    trace.off('operation', note);
    child.kill();
    await ended;
    await fs.promises
      .rm(folder, { recursive: true, force: true, maxRetries: 5 })
      .catch(() => undefined);
  }
}
