import os from 'node:os';
import { POLL_LIMITS, type Sample } from '@redoubt/shared-contracts/agent-protocol';

const FIRST_AFTER_MS = 3000;
const EVERY_MS = 30_000;

/** Counters that only rise. A sample is the difference between two readings. */
export interface Reading {
  at: number;
  agentBusyMs: number;
  hostBusyMs: number;
  hostTotalMs: number;
  events: number;
}

type Rates = Pick<Sample, 'agent_cpu' | 'host_cpu' | 'event_rate'>;

function ratio(part: number, whole: number, scale: number): number | null {
  return whole > 0 && part >= 0 ? Math.round((part / whole) * scale * 100) / 100 : null;
}

export function ratesBetween(earlier: Reading, later: Reading): Rates {
  const gain = (counter: keyof Reading): number => later[counter] - earlier[counter];
  return {
    agent_cpu: ratio(gain('agentBusyMs'), gain('at'), 100),
    host_cpu: ratio(gain('hostBusyMs'), gain('hostTotalMs'), 100),
    event_rate: ratio(gain('events'), gain('at'), 1000),
  };
}

/** Measures the agent and its host. Samples wait in memory for a poll: an hour of them at most. */
export class Sampler {
  private waiting: (Omit<Sample, 'age_ms'> & { at: number })[] = [];
  private taken = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly eventCount: () => number) {}

  /** The first sample comes early, so that a new agent's charts are not empty. */
  start(onFirst: () => void): void {
    let last = this.read();
    const take = (): void => {
      const reading = this.read();
      this.waiting.push({
        ...ratesBetween(last, reading),
        number: ++this.taken,
        at: reading.at,
        agent_memory: process.memoryUsage.rss(),
        // On Linux, Node counts as free the caches that the kernel would give up.
        host_memory: ratio(os.totalmem() - os.freemem(), os.totalmem(), 100),
      });
      this.waiting = this.waiting.slice(-POLL_LIMITS.samples);
      last = reading;
      this.timer = setTimeout(take, EVERY_MS);
      if (this.taken === 1) onFirst();
    };
    this.timer = setTimeout(take, FIRST_AFTER_MS);
  }

  unsent(): Sample[] {
    const now = performance.now();
    return this.waiting.map(({ at, ...sample }) => ({ ...sample, age_ms: Math.round(now - at) }));
  }

  markSent(samples: Sample[]): void {
    const last = samples.at(-1)?.number ?? 0;
    this.waiting = this.waiting.filter(({ number }) => number > last);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private read(): Reading {
    const { user, system } = process.cpuUsage();
    const cores = os.cpus().map(({ times }) => times);
    const busy = cores.reduce((sum, core) => sum + core.user + core.nice + core.sys + core.irq, 0);
    return {
      at: performance.now(),
      agentBusyMs: (user + system) / 1000,
      hostBusyMs: busy,
      hostTotalMs: cores.reduce((sum, core) => sum + core.idle, busy),
      events: this.eventCount(),
    };
  }
}
