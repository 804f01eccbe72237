import { dirname } from 'node:path';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import { describeSuspect } from './describe';
import { bytesWrittenBy, processIds, statusOf, type ProcessStatus } from './proc';
import { likelyWriter, type Activity, type Write } from './suspects';

export const AGENT_TITLE = 'redoubt-agent';

const CENSUS_EVERY_MS = 5000;
/** A look through /proc costs milliseconds, so there is a budget of them between censuses. */
const LOOKS_PER_CENSUS = 20;
const GUESS_KEPT_MS = 1000;
const KERNEL_THREADS = 2;

type Census = Map<number, ProcessStatus & { written: number }>;

/** Guesses who wrote a file. Folder watching does not say, so no answer is ever certain. */
export class Attributor {
  /** Growth is measured from the older census, which is surely from before the write. */
  private older = takeCensus();
  private newer = this.older;
  private looksLeft = LOOKS_PER_CENSUS;
  private lastGuess: { place: string; at: number; process: FindingProcess } | undefined;
  private readonly timer = setInterval(() => {
    [this.older, this.newer] = [this.newer, takeCensus()];
    this.looksLeft = LOOKS_PER_CENSUS;
  }, CENSUS_EVERY_MS);

  writerOf(write: Write): FindingProcess | undefined {
    const place = dirname(write.path);
    const { lastGuess } = this;
    if (lastGuess?.place === place && performance.now() - lastGuess.at < GUESS_KEPT_MS) {
      return lastGuess.process;
    }
    if (this.looksLeft === 0) return undefined;
    this.looksLeft -= 1;

    const pid = likelyWriter(write, activitySince(this.older));
    const process = pid === undefined ? undefined : describeSuspect(pid);
    if (process) this.lastGuess = { place, process, at: performance.now() };
    return process;
  }

  close(): void {
    clearInterval(this.timer);
  }
}

function takeCensus(): Census {
  const census: Census = new Map();
  for (const pid of processIds()) {
    const status = pid === process.pid ? undefined : statusOf(pid);
    if (!status || status.parent === KERNEL_THREADS || status.name === AGENT_TITLE) continue;
    const written = bytesWrittenBy(pid);
    if (written !== undefined) census.set(pid, { ...status, written });
  }
  return census;
}

function activitySince(earlier: Census): Activity[] {
  return [...takeCensus().values()].flatMap(({ pid, parent, start_time, written, childFaults }) => {
    const known = earlier.get(pid);
    const before = known?.start_time === start_time ? known : undefined;
    const bytesWritten = written - (before?.written ?? 0);
    const childrenEnded = childFaults > (before?.childFaults ?? 0);
    const idle = before && bytesWritten === 0 && !childrenEnded;
    return idle ? [] : [{ pid, parent, bytesWritten, childrenEnded }];
  });
}
