/** Hosts that poll as agents do: on a new connection, offering to be held, with their metrics. */
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PollBody } from '@redoubt/shared-contracts/agent-protocol';
import pLimit from 'p-limit';
import type { Host } from '../rig/hosts';
import { percentile } from '../rig/table';
import { FreshConnections } from './fresh-connections';

export const POLL_EVERY_MS = 30_000;
/** As in the agent: the least time between two polls, and how long it waits for an answer. */
const [MIN_WAIT_MS, RESPONSE_TIMEOUT_MS] = [250, 20_000];
/** One process plays the fleet, and may open 20,000 files. A poll's wait for its turn counts as its time. */
const MAX_CONNECTIONS = 18_000;

const FIGURES = {
  agent_cpu: 0.4,
  agent_memory: 71e6,
  host_cpu: 12.5,
  host_memory: 41.2,
  event_rate: 3,
};
const RUNS = ['backup.sh', 'rotate.sh', 'check.py'].map((name) => ({
  interpreter_id: 'shell',
  count: 5,
  path: '/usr/bin/bash',
  script: `/etc/cron.d/${name}`,
}));

/** An agent tells of the scripts that it has seen about once in ten polls. */
function statusOf(number: number, results: PollBody['results']): Partial<PollBody> {
  return {
    max_wait_ms: 60_000,
    samples: [{ number, age_ms: 1000, ...FIGURES }],
    script_activity: Math.random() < 0.1 ? { number, runs: RUNS } : undefined,
    results,
  };
}

export interface Tally {
  polls: number;
  errors: number;
  firstError?: string;
  /** Of the polls that were not held. */
  p99: number;
}

export interface Restart {
  /** Of each first poll that was answered in time. */
  latencies: number[];
  /** Of first polls, and of the later ones of hosts that were already answered. */
  errors: number;
  firstError?: string;
}

export class Polling {
  /** Called when a host is handed a command. */
  onCommand: ((host: Host) => void) | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly inTurn = pLimit(MAX_CONNECTIONS);
  private stopped = false;
  private latencies: number[] = [];
  private counts: Omit<Tally, 'p99'> = { polls: 0, errors: 0 };

  /** Their first polls are spread over one interval. */
  add(hosts: Host[]): void {
    const start = performance.now();
    for (const [n, host] of hosts.entries()) {
      host.api = new FreshConnections(host.api, this.sockets);
      void this.run(host, start + (n / hosts.length) * POLL_EVERY_MS);
    }
  }

  /**
   * Hosts that have just started, within `spreadMs`. As an agent does, each asks for its first answer
   * at once, and then polls on. It resolves when all have that answer, or have failed.
   */
  async restart(hosts: Host[], spreadMs: number): Promise<Restart> {
    const start = performance.now();
    const latencies: number[] = [];
    await Promise.all(
      hosts.map(async (host, n) => {
        const due = start + (n / hosts.length) * spreadMs;
        host.api = new FreshConnections(host.api, this.sockets);
        await this.until(due);
        try {
          await this.inTurn(() => host.poll());
          const took = performance.now() - due;
          if (took > RESPONSE_TIMEOUT_MS) throw new Error('An agent would have given up waiting.');
          latencies.push(took);
          void this.run(host, performance.now() + MIN_WAIT_MS);
        } catch (error) {
          this.countError(error);
        }
      }),
    );
    return { latencies, errors: this.counts.errors, firstError: this.counts.firstError };
  }

  /** What happens in the next `ms`. */
  async tally(ms: number): Promise<Tally> {
    this.latencies = [];
    this.counts = { polls: 0, errors: 0 };
    await sleep(ms);
    return { ...this.counts, p99: percentile(this.latencies, 0.99) };
  }

  stop(): void {
    this.stopped = true;
    this.inTurn.clearQueue();
    for (const socket of this.sockets) socket.destroy();
  }

  private until(due: number): Promise<void> {
    return new Promise((resolve) =>
      setTimeout(resolve, Math.max(0, due - performance.now())).unref(),
    );
  }

  private countError(error: unknown): void {
    this.counts.errors += 1;
    this.counts.firstError ??= String(error);
  }

  /** A poll's time counts from when it was due, so a generator that falls behind cannot flatter it. */
  private async run(host: Host, first: number): Promise<void> {
    let results: PollBody['results'];
    for (let due = first, number = 1; ; number++) {
      await this.until(due);
      if (this.stopped) return;
      try {
        const { poll_after_ms, policy, commands } = await this.inTurn(() =>
          host.poll(statusOf(number, results)),
        );
        results = commands?.map(({ id }) => ({ id, state: 'done' }));
        if (commands) this.onCommand?.(host);
        this.counts.polls += 1;
        if (poll_after_ms > 0 || policy) this.latencies.push(performance.now() - due);
        due = performance.now() + Math.max(poll_after_ms, MIN_WAIT_MS);
      } catch (error) {
        this.countError(error);
        due = performance.now() + POLL_EVERY_MS;
      }
    }
  }
}
