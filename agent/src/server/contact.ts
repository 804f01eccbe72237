import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure';
import { say, warn } from '../terminal';
import { CallError } from './client';
import { retryDelayMs } from './pacing';

/** The server will never accept this agent again. */
export class Revoked extends Failure {}

/** Tracks whether one kind of call is getting through, and says so when that changes. */
export class Contact {
  private failures = 0;

  constructor(
    private readonly address: string,
    /** Completes "Cannot …". */
    private readonly purpose: string,
  ) {}

  succeeded(): void {
    if (this.failures > 0) say(`Able to ${this.purpose} ${this.address} again.`);
    this.failures = 0;
  }

  /** Waits until the next attempt is due. Throws if no attempt can ever succeed. */
  async failed(error: unknown, signal: AbortSignal): Promise<void> {
    if (!(error instanceof CallError)) throw error;
    if (signal.aborted) return;
    if (error.isRevocation) {
      throw new Revoked(
        `${this.address} no longer accepts this agent's credential, which has been revoked or removed (${error.message}). To enrol again, start the agent with a --key and an empty --state-dir.`,
      );
    }
    if (++this.failures === 1) {
      warn(
        `Cannot ${this.purpose} ${this.address}: ${error.message}. Detection goes on, reports wait on disk, and the agent keeps trying.`,
      );
    }
    const delay = retryDelayMs(this.failures, error.retryAfterMs);
    await sleep(delay, undefined, { signal }).catch(() => undefined);
  }
}
