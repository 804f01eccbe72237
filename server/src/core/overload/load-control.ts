import type { Config } from '../config/config';
import { FairSemaphore } from '../fair-semaphore';
import { Backlog } from './backlog';
import { FairQueue } from './fair-queue';
import { TimeSlices } from './time-slices';

/**
 * Concurrent transactions. PostgreSQL has ten connections. The embedded engine has one, and reports are
 * made ready meanwhile. No organization may fill every slot, so another's alert always gets one.
 */
const CONCURRENCY = {
  postgres: { reports: { all: 5, each: 4 }, logs: { all: 3, each: 2 } },
  embedded: { reports: { all: 3, each: 2 }, logs: { all: 1, each: 1 } },
};

/** One transaction's worth of reports. The embedded engine does nothing else meanwhile. */
const REPORT_PART_BYTES = { postgres: 1024 * 1024, embedded: 256 * 1024 };

interface Lane {
  backlog: Backlog;
  /** Limits concurrent transactions. */
  queue: FairQueue;
}

/** Agents' reports and shipped logs have a lane each, so that an alert never queues behind logs. */
export interface LoadControl {
  /** A slot of `batches` is held for a whole batch, so that an organization's first ones end first. */
  reports: Lane & { batches: FairQueue; maxPartBytes: number };
  /** Of guesses, and requests for links, that wait to be counted. */
  attempts: FairSemaphore;
  /** Reading one can take tens of megabytes. */
  pastedLists: FairQueue;
  /** `rebuilds` bounds how many hosts' monitors are being read back into memory. */
  logs: Lane & { rebuilds: FairQueue };
  largePolls: Backlog;
  slices: TimeSlices;
}

function lane({ all, each }: { all: number; each: number }): Lane {
  return { backlog: new Backlog(), queue: new FairQueue(all, each) };
}

export function createLoadControl(engine: Config['storage']['engine']): LoadControl {
  const { reports, logs } = CONCURRENCY[engine];
  return {
    reports: {
      ...lane(reports),
      batches: new FairQueue(Infinity, reports.each),
      maxPartBytes: REPORT_PART_BYTES[engine],
    },
    // One at a time for an address, whose attempts all lock the same counter.
    attempts: new FairSemaphore(2, 1),
    pastedLists: new FairQueue(2, 1),
    logs: { ...lane(logs), rebuilds: new FairQueue(logs.all + 1, logs.each) },
    largePolls: new Backlog(),
    slices: new TimeSlices(),
  };
}
