import type { Policy, PollBody } from '@redoubt/shared-contracts/agent-protocol';
import { introduction } from '../introduction';
import { CallError, type ServerClient } from './client';
import { Contact } from './contact';
import { Bell, LONGEST_WAIT_MS } from './pacing';

const SHORTEST_WAIT_MS = 250;

export type Status = Pick<PollBody, 'stream' | 'policy_version' | 'coverage' | 'dropped_reports'>;

/** Tells the server how the agent is, as often as the server asks, and brings back the policy. */
export class Poller {
  private readonly bell = new Bell();
  private waiting: (() => void)[] = [];
  private failing = false;

  constructor(
    private readonly client: ServerClient,
    private readonly status: () => Status,
    private readonly onPolicy: (policy: Policy) => void,
  ) {}

  /** Resolves once the server has the status as it is now, or is known to be away. */
  pollSoon(): Promise<void> {
    this.bell.ring();
    return this.failing ? Promise.resolve() : new Promise((done) => this.waiting.push(done));
  }

  async run(signal: AbortSignal): Promise<void> {
    const contact = new Contact(this.client.address, 'poll');
    while (!signal.aborted) {
      const served = this.waiting.length;
      try {
        const answer = await this.client.poll(this.body(false), signal);
        contact.succeeded();
        this.failing = false;
        if (answer.policy) this.onPolicy(answer.policy);
        for (const done of this.waiting.splice(0, served)) done();
        const wait = Math.min(Math.max(answer.poll_after_ms, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
        await this.bell.wait(wait, signal);
      } catch (error) {
        if (error instanceof CallError && !error.isRevocation) {
          this.failing = true;
          for (const done of this.waiting.splice(0)) done();
        }
        await contact.failed(error, signal);
      }
    }
  }

  /** Lets the console show the agent as stopped rather than silent. */
  async sayGoodbye(signal: AbortSignal): Promise<void> {
    await this.client.poll(this.body(true), signal);
  }

  private body(stopping: boolean): PollBody {
    return { ...introduction(), ...this.status(), sent_at: new Date().toISOString(), stopping };
  }
}
