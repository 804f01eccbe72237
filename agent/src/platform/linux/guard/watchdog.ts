import { constants } from 'node:os';
import type { Syscalls } from '../kernel/syscalls';

export const CLOCK_MONOTONIC = 1;
export const WATCHDOG_MS = 1000;
const TIMEOUT = timerOf(WATCHDOG_MS);

/** An `itimerspec` that fires once. */
export function timerOf(ms: number): Buffer {
  const fields = [0, 0, Math.floor(ms / 1000), (ms % 1000) * 1e6];
  return Buffer.from(BigInt64Array.from(fields, BigInt).buffer);
}

/**
 * A timer in the kernel that kills this process unless it is reset every second. It fires even while
 * the process is stopped, and the kernel then allows every open that was waiting for it.
 */
export class Watchdog {
  private readonly timer: number;

  constructor(private readonly calls: Syscalls) {
    const [event, id] = [Buffer.alloc(64), Buffer.alloc(4)];
    event.writeInt32LE(constants.signals.SIGKILL, 8);
    calls.call('timer_create', CLOCK_MONOTONIC, event, id);
    this.timer = id.readInt32LE();
    this.reset();
  }

  reset(): void {
    this.calls.call('timer_settime', this.timer, 0, TIMEOUT, 0);
  }
}
