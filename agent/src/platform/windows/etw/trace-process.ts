import { spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { attempt, systemCause } from '../../../failure';
import { SYSTEM_ROOT } from '../native';
import { TRACE_ARGUMENT, type Operation, type SyncRequest, type TraceMessage } from './messages';
import { sessionOf, stopSession } from './session';

const HEARTBEAT_MS = 2000;
/** Counted and not timed, so that neither a busy agent nor a sleeping laptop is taken for silence. */
const MAX_SILENT_HEARTBEATS = 8;

interface TraceEvents {
  operation: [Operation];
  /** It has ended unasked. */
  failed: [cause: string];
}

/** The agent's side of one trace process, from its start to its end. */
export class TraceProcess extends EventEmitter<TraceEvents> {
  isReady = false;
  /** Why it has ended. */
  endedBecause: string | undefined;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, () => void>();
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
  private syncs = 0;
  private silentHeartbeats = 0;

  constructor() {
    super();
    this.child = spawn(process.execPath, [__filename, TRACE_ARGUMENT], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      cwd: SYSTEM_ROOT,
      windowsHide: true,
      // Or Windows would kill it with the agent, before it could stop its session.
      detached: true,
    });
    this.child.on('message', (message: TraceMessage) => this.receive(message));
    this.child.on('error', (error) => this.fail(`its process failed: ${systemCause(error)}`));
    // After the last message, which may give a better cause.
    this.child.on('disconnect', () => this.fail('its process has crashed or was ended'));
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Resolves once every operation so far has been reported, or the process has ended. */
  sync(): Promise<void> {
    if (this.endedBecause) return Promise.resolve();
    const request: SyncRequest = { sync: ++this.syncs };
    this.child.send(request, () => undefined);
    return new Promise((resolve) => this.waiting.set(request.sync, resolve));
  }

  close(cause = 'it was stopped'): void {
    if (this.endedBecause) return;
    this.endedBecause = cause;
    clearInterval(this.heartbeat);
    const { pid } = this.child;
    // The session first, as this process may be killed at any moment as well.
    if (pid) attempt(() => stopSession(sessionOf(pid)));
    this.child.kill();
    // One that was still starting may have begun its session in between.
    if (pid && !this.isReady) attempt(() => stopSession(sessionOf(pid)));
    for (const resolve of this.waiting.values()) resolve();
    this.waiting.clear();
  }

  private receive(message: TraceMessage): void {
    if (this.endedBecause) return;
    if (message.kind === 'ready') this.isReady = true;
    if (message.kind === 'failed') this.fail(message.cause);
    if (message.kind === 'operations')
      for (const operation of message.operations) this.emit('operation', operation);
    if (message.kind !== 'synced') return;
    this.silentHeartbeats = 0;
    this.waiting.get(message.sync)?.();
    this.waiting.delete(message.sync);
  }

  private beat(): void {
    if (++this.silentHeartbeats > MAX_SILENT_HEARTBEATS) this.fail('it delivers no events');
    else if (this.isReady) void this.sync();
  }

  private fail(cause: string): void {
    if (this.endedBecause) return;
    this.close(cause);
    this.emit('failed', cause);
  }
}
