/** The trace process. It runs apart from the agent, which so survives a crash in ETW. */
import { attempt, systemCause } from '../../../failure';
import { argumentsOf } from '../processes/parameters';
import { consume } from './consumer';
import { FileEventDecoder, textAt, type TraceEvent } from './decoder';
import { DevicePaths } from './device-paths';
import { openMarks } from './marks';
import { TRACE_ARGUMENT, type Operation, type SyncRequest, type TraceMessage } from './messages';
import { KERNEL_FILE, KERNEL_PROCESS, MARKS } from './providers';
import { flushSession, sessionOf, sessionOwners, startSession, stopSession } from './session';

/** By itself ETW delivers once a second, by when many a command has ended. */
const FLUSH_MS = 100;
const GATHER_MS = 5;
const PROCESS_STARTED = 1;

class Trace {
  private readonly session = sessionOf(process.pid);
  private readonly files = new FileEventDecoder();
  private readonly paths = new DevicePaths();
  /** Many writes to one file are sent as the last of them. */
  private readonly gathered = new Map<string, Operation>();
  private hasEnded = false;

  start(): void {
    process.on('disconnect', () => this.end());
    process.on('uncaughtException', (error) => this.end(systemCause(error)));
    try {
      stopAbandonedSessions();
      const mark = openMarks();
      startSession(this.session);
      void consume(this.session, (event) => this.read(event)).then((code) =>
        this.end(code === 0 ? 'its session was stopped' : `ProcessTrace failed with error ${code}`),
      );
      // Each processor has buffers of its own, so a mark says only that the flush before it is through.
      process.on('message', ({ sync }: SyncRequest) => {
        this.flush();
        mark(sync);
        this.flush();
      });
      setInterval(() => this.flush(), FLUSH_MS);
      send({ kind: 'ready' });
    } catch (error) {
      this.end(systemCause(error));
    }
  }

  private flush(): void {
    if (!this.hasEnded && flushSession(this.session).hasLostEvents) this.end('it has lost events');
  }

  private read(event: TraceEvent): void {
    const { provider, id, pid, at, data } = event;
    if (this.hasEnded) return;
    if (provider.equals(KERNEL_FILE.id)) {
      for (const [action, kernelPath] of attempt(() => this.files.decode(event)) ?? []) {
        const path = this.paths.toPath(kernelPath);
        if (path) this.gather(`${action} ${pid} ${path}`, { action, pid, at, path });
      }
    } else if (provider.equals(KERNEL_PROCESS.id) && id === PROCESS_STARTED && data.length >= 4) {
      // Only the first field is the same in every version of this event.
      const child = data.readUInt32LE();
      this.gather(`${child} ${at}`, { action: 'start', pid: child, at, creator: pid });
    } else if (provider.equals(MARKS.id) && pid === process.pid) {
      this.sendGathered();
      send({ kind: 'synced', sync: Number(textAt(data, 0)) });
    }
  }

  private gather(key: string, operation: Operation): void {
    if (this.gathered.size === 0) setTimeout(() => this.sendGathered(), GATHER_MS);
    this.gathered.set(key, operation);
  }

  private sendGathered(): void {
    const operations = [...this.gathered.values()].sort((one, other) => one.at - other.at);
    this.gathered.clear();
    if (operations.length > 0) send({ kind: 'operations', operations });
  }

  private end(cause?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    attempt(() => stopSession(this.session));
    // An orderly exit would wait for the thread that reads events, which waits for this one.
    const exit = (): void => void process.kill(process.pid);
    if (cause) send({ kind: 'failed', cause }, exit);
    else exit();
  }
}

function send(message: TraceMessage, then: () => void = () => undefined): void {
  process.send?.(message, then);
}

/** Those of agents that were killed together with their trace process. */
function stopAbandonedSessions(): void {
  for (const pid of sessionOwners()) {
    const isRead = argumentsOf(pid).includes(TRACE_ARGUMENT);
    if (!isRead || pid === process.pid) stopSession(sessionOf(pid));
  }
}

export function runTrace(): void {
  new Trace().start();
}
