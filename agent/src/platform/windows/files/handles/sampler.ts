import { listProcesses } from '../../processes/process-list';
import type { Holding } from './channel';
import type { HandleTable } from './handle-table';

const MAX_SIGHTINGS = 20_000;
/** Between two looks at every process, only so many of the newest are looked at, and far more often. */
const NEWEST = 2;
const FULL_LOOK = { minPauseMs: 50, shareOfTime: 0.2 };

/** Collects who holds which file, over many looks. A writer may hold each for less than a millisecond. */
export class Sampler {
  /** Until the next look, so that looking takes half of one core at most. */
  pauseMs = 0;
  private readonly sightings = new Map<string, Holding>();
  private newest: number[] = [];
  private nextFullLookAt = 0;

  constructor(
    private readonly table: HandleTable,
    private readonly ignored: number[],
  ) {}

  /** What one process holds now, or every process. */
  list(pid: number | undefined): Holding[] {
    return this.holdingsOf(pid === undefined ? this.newestFirst() : [pid], pid === undefined);
  }

  look(): void {
    const start = performance.now();
    const isFull = start >= this.nextFullLookAt;
    const pids = isFull ? this.newestFirst() : this.newest;
    this.newest = pids.slice(0, NEWEST);
    for (const holding of this.holdingsOf(pids, true)) {
      if (this.sightings.size < MAX_SIGHTINGS) this.sightings.set(holding.join(), holding);
    }
    this.pauseMs = performance.now() - start;
    if (isFull)
      this.nextFullLookAt = start + FULL_LOOK.minPauseMs + this.pauseMs / FULL_LOOK.shareOfTime;
  }

  take(): Holding[] {
    const seen = [...this.sightings.values()];
    this.sightings.clear();
    return seen;
  }

  private holdingsOf(pids: number[], isQuick: boolean): Holding[] {
    return pids.flatMap((pid) =>
      this.table.filesOf(pid, isQuick).map((path): Holding => [pid, path]),
    );
  }

  private newestFirst(): number[] {
    return listProcesses()
      .filter(({ pid }) => !this.ignored.includes(pid))
      .sort((one, other) => Number(other.start_time) - Number(one.start_time))
      .map(({ pid }) => pid);
  }
}
