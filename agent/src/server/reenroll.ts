import { randomUUID } from 'node:crypto';
import type { NewIdentity } from '@redoubt/shared-contracts/agent-protocol';
import type { HostInfo } from '../platform/host-info';
import type { StateFolder } from '../state/state-folder';
import { CallError, type ServerClient } from './client';
import { describeAgent } from './describe-agent';
import { enrollPlaced, placementFor } from './placement';
import { Revoked } from './retry-tracker';

const RETRY_MS = 60_000;
const CLONE_CONFLICT_MS = 10 * 60_000;

/**
 * Enrols again at a server that has lost track of the agent, as after a restore from an old backup.
 * A server on an empty database does not know the key either, so there nothing changes.
 */
export class Reenroller {
  private triedAt = -Infinity;
  private reclaimedAt = -Infinity;

  constructor(
    private readonly host: HostInfo,
    /** With the enrolment key as its token. */
    private readonly client: ServerClient,
    private readonly state: StateFolder,
  ) {}

  async attempt(signal: AbortSignal): Promise<NewIdentity | undefined> {
    const now = performance.now();
    if (now - this.triedAt < RETRY_MS) return undefined;
    this.triedAt = now;
    // Two copies of one host would take the row from each other for ever, so one takes a new id.
    const install_id =
      now - this.reclaimedAt < CLONE_CONFLICT_MS ? randomUUID() : this.state.installId;
    try {
      const { enrollment } = this.state;
      const placement = placementFor(enrollment, { tags: enrollment?.tags });
      const { agent_id, credential } = await enrollPlaced(
        this.client,
        { ...describeAgent(this.host, []), ...placement, install_id },
        signal,
      );
      if (agent_id === enrollment?.agent_id) this.reclaimedAt = now;
      return { agent_id, install_id, credential };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (error.isRevocation) throw new Revoked(this.client.address, error);
      return undefined;
    }
  }
}
