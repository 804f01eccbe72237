import { systemCause } from '../../../failure';
import type { Problem } from '../../file-sensor';
import type { Operation } from './messages';
import { probe } from './probe';
import { TraceProcess } from './trace-process';

/** The wait doubles with each failure in a row. */
const RETRY_MS = { first: 15_000, longest: 60 * 60_000 };
/** A trace that has worked for so long begins a new row. */
const STEADY_MS = 10 * 60_000;

const ONLY_ALERTS = 'This host only alerts, and suspends nothing by itself';

export interface TracerListener {
  onOperation(operation: Operation): void;
  onTrustChange(isTrusted: boolean): void;
}

/** Keeps a trace running, and trusts it from its self-test until it fails. */
export class Tracer {
  isTrusted = false;
  /** Absent while it is trusted, and during its first self-test. */
  problem: Problem | undefined;
  private trace: TraceProcess | undefined;
  private retryMs = RETRY_MS.first;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly listener: TracerListener) {
    void this.start();
  }

  sync(): Promise<void> {
    return this.trace?.sync() ?? Promise.resolve();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.trace?.close();
  }

  private async start(): Promise<void> {
    try {
      const trace = (this.trace = new TraceProcess());
      await probe(trace);
      if (trace.endedBecause) throw new Error(trace.endedBecause);
      this.trust(trace);
    } catch (error) {
      this.trace?.close();
      this.retry(
        `ETW, which names the writer of a file, failed its self-test (${systemCause(error)})`,
      );
    }
  }

  private trust(trace: TraceProcess): void {
    const since = performance.now();
    trace.on('operation', (operation) => this.listener.onOperation(operation));
    trace.on('failed', (cause) => {
      if (performance.now() - since > STEADY_MS) this.retryMs = RETRY_MS.first;
      this.isTrusted = false;
      this.retry(`ETW, which names the writer of a file, has failed (${cause})`);
      this.listener.onTrustChange(false);
    });
    [this.isTrusted, this.problem] = [true, undefined];
    this.listener.onTrustChange(true);
  }

  private retry(failure: string): void {
    if (this.isClosed) return;
    this.problem = {
      cause: `${ONLY_ALERTS}: ${failure}.`,
      cure: 'Suspend a process from its alert. The agent tries ETW again by itself, and "redoubt-agent self-test" tries it now.',
    };
    this.timer = setTimeout(() => void this.start(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, RETRY_MS.longest);
  }
}
