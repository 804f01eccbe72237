/**
 * Tells a restart from a clone. Either shows as a new stream, but after a restart the old one never
 * polls again, save for a request that was under way. So a clone is certain when the new stream has
 * come back after the old one, and the old one then polls once more.
 */
import { randomUUID } from 'node:crypto';
import type { NewIdentity, PollBody } from '@redoubt/shared-contracts/agent-protocol';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { isAgent, ofAgent, type AgentKey } from '../../core/hosts/keys';
import { digest, tokenFrom } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';
import { noteNameChanges } from '../../fleet/agents/name-changes';

type AgentRow = Row<'agents'>;

export const RUN_RETENTION = DAY;

export interface CloneCheck {
  /** Another machine may be polling as this agent, so a command could reach the wrong one. */
  contested: boolean;
  /** For an agent whose memory was copied or rolled back, stream and all. */
  newStream?: string;
}

/** The agent that a stream was split off to, if it was. */
export async function movedTo(
  tx: Queries,
  agent: AgentKey,
  stream: string,
): Promise<string | undefined> {
  const run = await tx
    .selectFrom('agent_runs')
    .select('moved_to')
    .where(ofAgent(agent))
    .where('stream', '=', stream)
    .executeTakeFirst();
  return run?.moved_to ?? undefined;
}

/** The same at every asking, so an answer that is lost or overtaken does no harm. */
export function identityOfCopy(
  { vault }: Services,
  { id, credential_hash }: { id: string; credential_hash?: string | null },
): NewIdentity {
  const purpose = 'credential of a cloned agent';
  // The key may have been rotated since the copy was split off.
  const stored = vault
    .signatures(id, purpose)
    .find((each) => digest(tokenFrom('agent', each)) === credential_hash);
  return {
    agent_id: id,
    install_id: id,
    credential: tokenFrom('agent', stored ?? vault.sign(id, purpose)),
  };
}

/** Notes a poll's stream, and splits off a clone once it is certain. The agent must be locked. */
export async function noteRun(
  services: Services,
  tx: Queries,
  agent: AgentRow,
  poll: Pick<PollBody, 'stream' | 'poll_number'>,
): Promise<CloneCheck> {
  const at = services.now();
  const { organization_id, id } = agent;
  const stream = poll.stream.toLowerCase();
  const runs = await tx
    .selectFrom('agent_runs')
    .selectAll()
    .where(ofAgent(agent))
    .where('stream', 'in', [stream, agent.stream ?? stream])
    .execute();
  const own = runs.find((run) => run.stream === stream);
  const rival = runs.find((run) => run.stream !== stream);
  const progress = { poll_number: poll.poll_number, last_poll: at };
  // Its held poll ends, so that the check completes in seconds.
  if (rival) services.heldPolls.wake(organization_id, [id]);

  if (!own) {
    await tx
      .deleteFrom('agent_runs')
      .where(ofAgent(agent))
      .where('last_poll', '<', after(at, -RUN_RETENTION))
      .where('moved_to', 'is', null)
      .execute();
    const run = { organization_id, agent_id: id, stream, ...progress };
    await tx.insertInto('agent_runs').values(run).execute();
    return { contested: false };
  }
  if (poll.poll_number && poll.poll_number <= (own.poll_number ?? 0)) {
    return { contested: true, newStream: randomUUID() };
  }

  await tx
    .updateTable('agent_runs')
    .set({ ...progress, returned: own.returned || !!rival })
    .where(ofAgent(agent))
    .where('stream', '=', stream)
    .execute();
  if (rival?.returned && rival.serial > own.serial) await splitOff(services, tx, agent, rival);
  return { contested: !!rival };
}

/** The younger run polled last, so the agent's row describes its machine at this moment. */
async function splitOff(
  services: Services,
  tx: Queries,
  agent: AgentRow,
  { stream }: Row<'agent_runs'>,
): Promise<void> {
  const { live, now } = services;
  const { organization_id, hostname, platform, system, architecture, version } = agent;
  const { agent_id: id, install_id, credential } = identityOfCopy(services, { id: randomUUID() });
  await tx
    .insertInto('agents')
    .values({
      ...{ organization_id, id, install_id, credential_hash: digest(credential) },
      ...{ hostname, platform, system, architecture, version, tags: agent.tags },
      capabilities: json(agent.capabilities),
      own_settings: json(agent.own_settings),
      enrolled_at: now(),
      last_poll: agent.last_poll,
      cloned: true,
      clone_of: agent.id,
    })
    .execute();
  await tx.updateTable('agents').set({ cloned: true }).where(isAgent(agent)).execute();
  await tx
    .updateTable('agent_runs')
    .set({ moved_to: id })
    .where(ofAgent(agent))
    .where('stream', '=', stream)
    .execute();
  await tx
    .updateTable('agent_streams')
    .set({ agent_id: id })
    .where(ofAgent(agent))
    .where('stream', '=', stream)
    .execute();
  await audit(tx, organization_id, {
    action: 'agent.enrolled',
    actor: { kind: 'system', id: null, name: 'Clone detection', address: null },
    at: now(),
    targetId: id,
    after: { hostname, clone_of: agent.id },
  });
  await noteNameChanges(services, tx, [agent]);
  live.hint('create', 'agent', organization_id, [id]);
  live.hint('update', 'agent', organization_id, [agent.id]);
}
