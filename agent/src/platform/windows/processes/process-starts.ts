import type { KnownProcess, ProcessTracker } from '../../processes';
import { argumentsOf } from './parameters';
import { toEpochMs } from './process-handle';
import { listProcesses } from './process-list';
import { startTimeOf, statusOf } from './status';

/** Listing all processes takes milliseconds. While ETW reports starts, it only makes sure. */
const SCAN_MS = { urgent: 100, usual: 250, reported: 2000 };
/** So long a new process may take until its command line can be read. */
const STARTUP_MS = 2000;
/** Times are read from a clock that moves in steps. */
const CLOCK_STEP_MS = 20;
const MAX_REMEMBERED = 20_000;

interface Start {
  /** Absent for one that had ended before it could be opened. */
  startTime?: string;
  isReported?: boolean;
}

/** Tells the tracker of each process that starts, once, whether a scan or ETW finds it first. */
export class ProcessStarts {
  private starts = currentStarts();
  /** By process, since when its command line has been missing. */
  private readonly starting = new Map<number, number>();
  private timer: NodeJS.Timeout | undefined;
  private isUrgent = false;
  private areReported = false;
  private isClosed = false;

  constructor(private readonly tracker: ProcessTracker) {
    this.schedule();
  }

  setUrgent(isUrgent: boolean): void {
    this.isUrgent = isUrgent;
    this.schedule();
  }

  /** Whether ETW reports every start from now on. */
  setReported(areReported: boolean): void {
    this.areReported = areReported;
    // Scans miss short-lived processes, so any id may have passed to another unseen.
    if (areReported) this.tracker.missed();
    this.schedule();
  }

  drain(): void {
    for (const pid of this.starting.keys()) this.readProgram(pid);
    for (const { pid, start_time } of listProcesses()) this.notice(pid, start_time);
    if (this.starts.size > MAX_REMEMBERED) this.starts = currentStarts();
  }

  /** ETW says that `creator` started it at this time, in epoch milliseconds. */
  reported(pid: number, creator: number, at: number): void {
    const running = startTimeOf(pid);
    if (running) this.notice(pid, running);
    const { startTime, isReported } = this.starts.get(pid) ?? {};
    const wasNoticed =
      startTime !== undefined && !isReported && at - toEpochMs(startTime) < STARTUP_MS;
    if (!running && !wasNoticed) {
      this.tracker.forked(creator, pid);
      this.announce(pid);
    }
    this.starts.set(pid, { startTime: running, isReported: true });
  }

  /** The process that had this id at this time. Undefined if the id has passed to another since. */
  processAt(pid: number, at: number): KnownProcess | undefined {
    const running = startTimeOf(pid);
    if (running) this.notice(pid, running);
    const startTime = running ?? this.starts.get(pid)?.startTime;
    if (startTime && toEpochMs(startTime) > at + CLOCK_STEP_MS) return undefined;
    if (this.starting.has(pid)) this.readProgram(pid);
    return this.described(pid);
  }

  close(): void {
    clearInterval(this.timer);
    this.isClosed = true;
  }

  private schedule(): void {
    clearInterval(this.timer);
    if (this.isClosed) return;
    const pace = this.areReported ? 'reported' : this.isUrgent ? 'urgent' : 'usual';
    this.timer = setInterval(() => this.drain(), SCAN_MS[pace]);
  }

  private notice(pid: number, startTime: string): void {
    if (this.starts.get(pid)?.startTime === startTime) return;
    this.starts.set(pid, { startTime });
    const parent = statusOf(pid)?.parent ?? 0;
    // The tracker may still know an earlier process by the parent's id.
    const parentStart = startTimeOf(parent);
    if (parentStart) this.notice(parent, parentStart);
    this.tracker.forked(parent, pid);
    this.starting.set(pid, performance.now());
    this.readProgram(pid);
  }

  private readProgram(pid: number): void {
    const mayBeStarting =
      performance.now() - (this.starting.get(pid) ?? 0) < STARTUP_MS &&
      argumentsOf(pid).length === 0 &&
      statusOf(pid)?.ended === false;
    if (mayBeStarting) return;
    this.starting.delete(pid);
    this.announce(pid);
  }

  private announce(pid: number): void {
    this.tracker.executed(pid);
    this.described(pid);
  }

  /** Windows reuses an id within moments, so a process is described while the id is its own. */
  private described(pid: number): KnownProcess | undefined {
    const known = this.tracker.get(pid);
    known?.asWriter();
    return known;
  }
}

function currentStarts(): Map<number, Start> {
  return new Map(listProcesses().map(({ pid, start_time }) => [pid, { startTime: start_time }]));
}
