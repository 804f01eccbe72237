import type { updateAgentsBody } from '@redoubt/shared-contracts/agents';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import type { z } from 'zod';
import { requireAdmin } from '../access/require-admin';
import { renameHostInAlerts } from '../alerts/groups';
import { audit } from '../audit/audit';
import { requireUnchanged } from '../audit/edit-conflict';
import { withdrawCommands } from '../commands/endings';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import type { Row } from '../database/tables';
import { json } from '../database/text';
import { badField, notFound, Refusal } from '../http/refusal';
import type { Services } from '../services';
import { agentsIn, UNSEEN_SUSPICIOUS, type Fleet } from './filters';
import { labelRevision, tagsAfter } from './labels';
import { isAgent } from './lock';

type Changes = Omit<z.output<typeof updateAgentsBody>, 'entity_id' | 'entity_ids' | 'revision'>;
type AgentRow = Row<'agents'>;

interface Change {
  services: Services;
  tx: Queries;
  fleet: Fleet;
}

/** All or nothing. Answers with how many agents are now different. */
export function updateAgents(
  services: Services,
  fleet: Fleet,
  { entity_id, entity_ids = [], revision, ...changes }: z.output<typeof updateAgentsBody>,
): Promise<Total> {
  const ids = new Set([entity_id ?? [], entity_ids].flat().map((id) => id.toLowerCase()));
  const fields = Object.keys(changes);
  if (!fields.length) throw new Refusal(400, 'body: Name a field to change');
  if (!ids.size && fields.some((field) => !field.startsWith('unseen_'))) {
    throw badField('entity_ids', 'Name the agents to change');
  }
  if (changes.name && ids.size > 1) throw badField('name', 'A name is for one agent');
  if (revision !== undefined && ids.size !== 1)
    throw badField('revision', 'A revision is for one agent');
  if (changes.revoked || changes.removed) requireAdmin(fleet, 'Revoking or removing an agent');
  const counters = [
    ...(changes.unseen_crash_logs === 0 ? ['unseen_crash_logs' as const] : []),
    ...(changes.unseen_suspicious_processes === 0 ? [UNSEEN_SUSPICIOUS[fleet.variant]] : []),
  ];

  return services.database.scoped(fleet.organizationIds, async (tx) => {
    const agents = await agentsIn(tx, fleet)
      .selectAll()
      .where((eb) =>
        ids.size ? among('id', [...ids]) : eb.or(counters.map((name) => eb(name, '>', 0))),
      )
      .orderBy('id')
      .forNoKeyUpdate()
      .execute();
    if (agents.length < ids.size) throw notFound(ids.size > 1 ? 'One of the agents' : 'The agent');

    const change = { services, tx, fleet };
    const changed = new Set(await resetCounters(change, agents, counters));
    for (const agent of agents) {
      const { organization_id: organizationId, id } = agent;
      const subject = { organizationId, id, name: agent.name ?? agent.hostname };
      await requireUnchanged(tx, { ...subject, revision: labelRevision(agent) }, revision);
      if (await relabel(change, agent, changes)) changed.add(agent);
      if (await retire(change, agent, changes)) changed.add(agent);
    }
    for (const { organization_id, id } of changed) {
      services.live.hint('update', 'agent', organization_id, [id]);
    }
    return { total: changed.size };
  });
}

async function resetCounters(
  { services, tx, fleet }: Change,
  agents: AgentRow[],
  counters: (keyof AgentRow & `unseen_${string}`)[],
): Promise<AgentRow[]> {
  const unseen = agents.filter((agent) => counters.some((name) => agent[name] > 0));
  const zeroes = Object.fromEntries(counters.map((name) => [name, 0]));
  for (const organizationId of new Set(unseen.map((agent) => agent.organization_id))) {
    const own = unseen.filter((agent) => agent.organization_id === organizationId);
    const ids = own.map(({ id }) => id);
    await tx
      .updateTable('agents')
      .set(zeroes)
      .where('organization_id', '=', organizationId)
      .where(among('id', ids))
      .execute();
    const sums = counters.map((name) => [name, own.reduce((sum, agent) => sum + agent[name], 0)]);
    await audit(tx, organizationId, {
      action: 'agent.counters_reset',
      actor: fleet.actor,
      at: services.now(),
      targetId: ids.length === 1 ? ids[0] : organizationId,
      before: Object.fromEntries(sums) as object,
      after: zeroes,
    });
  }
  return unseen;
}

async function relabel(
  { services, tx, fleet }: Change,
  agent: AgentRow,
  changes: Changes,
): Promise<boolean> {
  const { hostname, name, tags, cloned } = agent;
  const wanted = tagsAfter(tags, changes);
  if (wanted.length > AGENT_LIMITS.tags) {
    throw badField(
      'add_tags',
      `${name ?? hostname} would have more than ${AGENT_LIMITS.tags} tags`,
    );
  }
  const before = { name, tags, cloned };
  const after = {
    name: changes.name === undefined ? name : changes.name || null,
    tags: wanted,
    cloned: changes.cloned ?? cloned,
  };
  if (json(before) === json(after)) return false;

  await tx.updateTable('agents').set(after).where(isAgent(agent)).execute();
  if (after.name !== name) await renameHostInAlerts(services, tx, agent, after.name);
  await audit(tx, agent.organization_id, {
    action: 'agent.updated',
    actor: fleet.actor,
    at: services.now(),
    targetId: agent.id,
    before: { hostname, ...before },
    after: { hostname, ...after },
  });
  // Its tags decide which host groups it is in.
  services.heldPolls.wake(agent.organization_id, [agent.id]);
  return true;
}

async function retire(
  { services, tx, fleet }: Change,
  agent: AgentRow,
  { revoked, removed }: Changes,
): Promise<boolean> {
  if (!removed && (!revoked || agent.revoked_at)) return false;
  const { organization_id, id, hostname } = agent;
  const at = services.now();
  await tx
    .updateTable('agents')
    .set({ revoked_at: agent.revoked_at ?? at, removed_at: removed ? at : null })
    .where(isAgent(agent))
    .execute();
  await withdrawCommands(services, tx, agent);
  await audit(tx, organization_id, {
    action: removed ? 'agent.removed' : 'agent.revoked',
    actor: fleet.actor,
    at,
    targetId: id,
    before: { hostname, revoked: !!agent.revoked_at, removed: false },
    after: { hostname, revoked: true, removed: !!removed },
  });
  services.heldPolls.wake(organization_id, [id]);
  return true;
}
