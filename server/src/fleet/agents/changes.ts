import type { updateAgentsBody } from '@redoubt/shared-contracts/agents';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { z } from 'zod';
import { audit, auditAll } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { labelRevision, tagsAfter } from '../../core/hosts/labels';
import { ApiError, badField, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { requireAdmin } from '../../identity/access/require-admin';
import { agentsIn, UNSEEN_SUSPICIOUS, type Fleet } from '../agent-queries/filters';
import { withdrawCommands } from '../commands/endings';
import { noteNameChanges } from './name-changes';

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
  if (!fields.length) throw new ApiError(400, 'body: Name a field to change');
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

    for (const agent of agents) {
      const { organization_id: organizationId, id } = agent;
      const subject = { organizationId, id, name: agent.name ?? agent.hostname };
      await requireUnchanged(tx, { ...subject, revision: labelRevision(agent) }, revision);
    }
    const change = { services, tx, fleet };
    const changed = new Set([
      ...(await resetCounters(change, agents, counters)),
      ...(await relabel(change, agents, changes)),
      ...(await retire(change, agents, changes)),
    ]);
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

type Labels = Pick<AgentRow, 'name' | 'tags' | 'cloned'>;

function labelsAfter({ hostname, name, tags, cloned }: AgentRow, changes: Changes): Labels {
  const wanted = tagsAfter(tags, changes);
  if (wanted.length > AGENT_LIMITS.tags) {
    throw badField(
      'add_tags',
      `${name ?? hostname} would have more than ${AGENT_LIMITS.tags} tags`,
    );
  }
  return {
    name: changes.name === undefined ? name : changes.name || null,
    tags: wanted,
    cloned: changes.cloned ?? cloned,
  };
}

async function relabel(
  { services, tx, fleet }: Change,
  agents: AgentRow[],
  changes: Changes,
): Promise<AgentRow[]> {
  const edits = agents
    .map((agent) => {
      const { name, tags, cloned } = agent;
      return { agent, before: { name, tags, cloned }, after: labelsAfter(agent, changes) };
    })
    .filter(({ before, after }) => json(before) !== json(after));
  if (!edits.length) return [];

  const rows = edits.map(({ agent: { id }, after }) => ({ id, ...after }));
  await sql`update agents set name = edit.name, tags = edit.tags, cloned = edit.cloned
    from json_to_recordset(${json(rows)}::text::json) as edit (id uuid, name text, tags text[], cloned boolean)
    where ${among('organization_id', fleet.organizationIds)} and agents.id = edit.id
      and ${among(
        'agents.id',
        rows.map(({ id }) => id),
      )}`.execute(tx);
  for (const { agent, before, after } of edits) {
    if (after.name !== before.name) await services.hooks.agentRenamed(tx, agent, after.name);
    // Its tags decide which host groups it is in.
    services.heldPolls.wake(agent.organization_id, [agent.id]);
  }
  await auditAll(
    tx,
    edits.map(({ agent: { organization_id, id, hostname }, before, after }) => ({
      organizationId: organization_id,
      action: 'agent.updated',
      actor: fleet.actor,
      at: services.now(),
      targetId: id,
      before: { hostname, ...before },
      after: { hostname, ...after },
    })),
  );
  return edits.map(({ agent }) => agent);
}

async function retire(
  { services, tx, fleet }: Change,
  agents: AgentRow[],
  { revoked, removed }: Changes,
): Promise<AgentRow[]> {
  const retired = agents.filter((agent) => removed || (revoked && !agent.revoked_at));
  if (!retired.length) return [];
  const at = services.now();
  await tx
    .updateTable('agents')
    .set({ revoked_at: sql`coalesce(revoked_at, ${at})`, removed_at: removed ? at : null })
    .where(among('organization_id', fleet.organizationIds))
    .where(
      among(
        'id',
        retired.map(({ id }) => id),
      ),
    )
    .execute();
  await withdrawCommands(services, tx, retired);
  await noteNameChanges(services, tx, retired);
  await auditAll(
    tx,
    retired.map(({ organization_id, id, hostname, revoked_at }) => ({
      organizationId: organization_id,
      action: removed ? 'agent.removed' : 'agent.revoked',
      actor: fleet.actor,
      at,
      targetId: id,
      before: { hostname, revoked: !!revoked_at, removed: false },
      after: { hostname, revoked: true, removed: !!removed },
    })),
  );
  for (const { organization_id, id } of retired) services.heldPolls.wake(organization_id, [id]);
  return retired;
}
