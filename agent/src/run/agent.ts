import { once } from 'node:events';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import { finding as findingSchema } from '@redoubt/shared-contracts/findings';
import { systemCause } from '../failure';
import { Protection } from '../protection/protection';
import { ServerClient } from '../server/client';
import { Poller, type Status } from '../server/poller';
import { Courier } from '../spool/courier';
import { Spool } from '../spool/spool';
import type { SavedEnrollment, StateFolder } from '../state/state-folder';
import { counted, say, warn } from '../terminal';

const GOODBYE_MS = 3000;

/** An enrolled agent at work: protection, spool and polls, from start to stop. */
export class Agent {
  private readonly spool: Spool;
  private readonly courier: Courier;
  private readonly poller: Poller;
  private readonly protection: Protection;
  private policy: Policy | undefined;

  constructor(
    private readonly state: StateFolder,
    enrollment: SavedEnrollment,
    /** From `--watch`. Without it, the policy chooses. */
    chosenFolders: string[] | undefined,
  ) {
    const client = new ServerClient(enrollment.server, enrollment.credential);
    this.policy = state.loadPolicy();
    this.spool = new Spool(state.spoolFolder(enrollment.agent_id));
    this.courier = new Courier(this.spool, client, ({ data }) => {
      const finding = findingSchema.safeParse(data).data;
      if (finding) this.protection.delivered(finding);
    });
    this.poller = new Poller(
      client,
      () => this.status(),
      (policy) => this.adopt(policy),
    );
    this.protection = new Protection({
      state,
      chosenFolders,
      organizationName: enrollment.organization_name,
      onFinding: (finding) => this.courier.submit('finding', finding),
      onStatusChange: () => this.poller.pollSoon(),
    });
  }

  async run(stop: AbortSignal): Promise<void> {
    const work = new AbortController();
    this.protection.apply(this.policy);
    const loops = [this.poller.run(work.signal), this.courier.run(work.signal)];
    try {
      if (!stop.aborted) await Promise.race([once(stop, 'abort'), ...loops]);
    } finally {
      work.abort();
      await Promise.allSettled(loops);
      this.protection.close();
    }
    await this.sayGoodbye();
  }

  private async sayGoodbye(): Promise<void> {
    await this.courier.deliverAll(AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    await this.poller.sayGoodbye(AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    const { waiting } = this.spool;
    say(
      waiting > 0
        ? `Stopped. The next start will send ${counted(waiting, 'waiting report')}.`
        : 'Stopped.',
    );
  }

  private status(): Status {
    return {
      stream: this.spool.stream,
      policy_version: this.policy?.version,
      coverage: this.protection.coverage(),
      dropped_reports: this.spool.dropped,
    };
  }

  private adopt(policy: Policy): void {
    this.policy = policy;
    try {
      this.state.savePolicy(policy);
    } catch (error) {
      warn(`Cannot save the policy: ${systemCause(error)}. It holds until the agent stops.`);
    }
    this.protection.apply(policy);
  }
}
