import { randomUUID } from 'node:crypto';
import type {
  Command,
  CommandBatch,
  commandBody,
  CommandData,
  CommandType,
  organizationCommandBody,
  processCommandsBody,
} from '@redoubt/shared-contracts/commands';
import type { z } from 'zod';
import { audit, auditAll } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { conflict, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { lockOrganization } from '../../identity/access/organization-lock';
import { requireAdmin } from '../../identity/access/require-admin';
import type { Scope } from '../../identity/access/scope';
import { revise } from '../../policy/editing/revision';
import { MODE_SETTINGS } from '../../policy/layers/layers';
import type { SettingOwner } from '../../policy/settings/owner';
import { agentsIn, type Fleet } from '../agent-queries/filters';
import { commandsIn, fetchCommands, readCommand } from './list';
import { MONITOR_ONLY, POLICY_COMMANDS, whyNotOffered } from './offered';
import {
  queueCommands,
  RECIPIENT_COLUMNS,
  type CommandRequest,
  type Dispatch,
  type Queued,
  type Recipient,
} from './queue';
import {
  overridingGroups,
  saveOrganizationSetting,
  saveOwnSetting,
  settingToSend,
} from './settings';
import { chooseUpgrade, upgradeOffer, type UpgradeOffer } from './upgrade-offer';

type Body = z.output<typeof commandBody>;

function dispatchOf(
  { actor }: Pick<Scope, 'actor'>,
  body: Pick<Body, 'command_type' | 'expires_in_minutes'>,
): Dispatch {
  const { command_type: type, expires_in_minutes: waitMinutes } = body;
  return { actor, type, waitMinutes, batchId: randomUUID(), organizationWide: false };
}

/** The recipient's organization must be locked. */
async function dataOf(
  { now }: Services,
  tx: Queries,
  { variant }: Fleet,
  recipient: SettingOwner,
  body: Body,
): Promise<CommandData> {
  if (body.command_type !== 'alert_only_mode' && body.command_type !== 'setting') return body.data;
  const change = { ...body.data, key: body.data.key ?? MODE_SETTINGS[variant] };
  return settingToSend(tx, recipient, change, body.revision, now());
}

/** Locks their organizations first, always in one order, and gives a look-up for the agents. */
async function lockRecipients(
  tx: Queries,
  scope: Pick<Scope, 'organizationIds'>,
  ids: string[],
): Promise<(id: string) => Recipient> {
  const named = agentsIn(tx, scope).where(among('id', ids));
  await tx
    .selectFrom('organizations')
    .select('id')
    .where('id', 'in', named.select('organization_id'))
    .orderBy('id')
    .forNoKeyUpdate()
    .execute();
  // Or a command could be queued just behind a revocation, and wait for an agent that never comes.
  const agents = await named.select(RECIPIENT_COLUMNS).orderBy('id').forShare().execute();
  return (id) => {
    const agent = agents.find((each) => each.id === id.toLowerCase());
    if (!agent) throw notFound('The agent');
    if (agent.source !== 'agent') throw conflict('command_not_offered', MONITOR_ONLY);
    return agent;
  };
}

/** Answers with the commands, whether they are new or were sent before. */
async function sendEach(
  services: Services,
  tx: Queries,
  dispatch: Dispatch,
  orders: CommandRequest[],
): Promise<Queued[]> {
  const all: Queued[] = [];
  for (const organizationId of new Set(orders.map(({ agent }) => agent.organization_id))) {
    const own = orders.filter(({ agent }) => agent.organization_id === organizationId);
    const queued = await queueCommands(services, tx, organizationId, dispatch, own);
    all.push(...queued);
    await auditAll(
      tx,
      queued
        .filter(({ outcome }) => outcome !== 'repeated')
        .map(({ id, order: { agent, data } }) => ({
          organizationId,
          action: 'command.sent',
          actor: dispatch.actor,
          at: services.now(),
          targetId: id,
          after: {
            command_type: dispatch.type,
            data,
            hostname: agent.hostname,
            agent_id: agent.id,
          },
        })),
    );
  }
  return all;
}

export interface HostOrder extends Pick<CommandRequest, 'data' | 'alertId'> {
  agentId: string;
}

/** Within the caller's transaction. Says whether any command is new. */
export async function sendToHosts(
  services: Services,
  tx: Queries,
  scope: Scope,
  command_type: CommandType,
  orders: HostOrder[],
): Promise<boolean> {
  if (!orders.length) return false;
  const recipient = await lockRecipients(tx, scope, [
    ...new Set(orders.map(({ agentId }) => agentId)),
  ]);
  const requests = orders.map(({ agentId, ...order }) => ({ ...order, agent: recipient(agentId) }));
  const queued = await sendEach(services, tx, dispatchOf(scope, { command_type }), requests);
  return queued.some(({ outcome }) => outcome !== 'repeated');
}

/**
 * Within the caller's transaction, and the caller has checked that an admin asks. An agent that
 * cannot take the upgrade does not hold up the others: its command fails at once, with the reason.
 */
export async function sendUpgrades(
  services: Services,
  tx: Queries,
  scope: Pick<Scope, 'actor' | 'organizationIds'>,
  offer: UpgradeOffer,
  agentIds: string[],
  waitMinutes?: number,
): Promise<Queued[]> {
  if (!agentIds.length) return [];
  const recipient = await lockRecipients(tx, scope, agentIds);
  const orders = [...new Set(agentIds)]
    .map(recipient)
    .map((agent) => ({ agent, ...chooseUpgrade(offer, agent) }));
  const dispatch = dispatchOf(scope, { command_type: 'upgrade', expires_in_minutes: waitMinutes });
  return sendEach(services, tx, dispatch, orders);
}

async function sendUpgrade(
  services: Services,
  fleet: Fleet,
  agentId: string,
  body: Body,
): Promise<Command> {
  requireAdmin(fleet, 'Upgrading an agent');
  const offer = await upgradeOffer(services);
  return services.database.scoped(fleet.organizationIds, async (tx) => {
    const agent = (await lockRecipients(tx, fleet, [agentId]))(agentId);
    const { data, refusal } = chooseUpgrade(offer, agent);
    if (refusal) throw conflict('command_not_offered', refusal);
    const [sent] = await sendEach(services, tx, dispatchOf(fleet, body), [{ agent, data }]);
    return readCommand(tx, fleet, sent?.id ?? '', services.now());
  });
}

export function sendToAgent(
  services: Services,
  fleet: Fleet,
  agentId: string,
  body: Body,
): Promise<Command> {
  if (body.command_type === 'upgrade') return sendUpgrade(services, fleet, agentId, body);
  return services.database.scoped(fleet.organizationIds, async (tx) => {
    const agent = (await lockRecipients(tx, fleet, [agentId]))(agentId);
    const refusal = whyNotOffered(agent, body.command_type);
    if (refusal) throw conflict('command_not_offered', refusal);

    const owner = { organizationId: agent.organization_id, agent_id: agent.id };
    const data =
      body.command_type === 'restore_files'
        ? await services.hooks.restoreOrderFor(tx, agent, { alert_id: body.alert_id, ...body.data })
        : await dataOf(services, tx, fleet, owner, body);
    const order = { agent, data, alertId: data.alert_id ?? body.alert_id };
    await saveOwnSetting(services, tx, fleet.actor, agent, order.data);
    const [sent] = await sendEach(services, tx, dispatchOf(fleet, body), [order]);
    return readCommand(tx, fleet, sent?.id ?? '', services.now());
  });
}

/** An agent that cannot take its command does not hold up the others: that command fails at once. */
export function sendToProcesses(
  services: Services,
  scope: Scope,
  body: z.output<typeof processCommandsBody>,
): Promise<Command[]> {
  return services.database.scoped(scope.organizationIds, async (tx) => {
    const agentIds = body.processes.map(({ agent_id }) => agent_id);
    const recipient = await lockRecipients(tx, scope, agentIds);
    // Two alerts may name one process.
    const orders = new Map<string, CommandRequest>();
    for (const { agent_id, alert_id, ...data } of body.processes) {
      const agent = recipient(agent_id);
      orders.set(`${agent.id} ${data.pid} ${data.start_time}`, { agent, data, alertId: alert_id });
    }
    const sent = await sendEach(services, tx, dispatchOf(scope, body), [...orders.values()]);
    const ids = sent.map(({ id }) => id);
    const commands = commandsIn(tx, scope).where(among('id', ids)).orderBy('serial');
    return fetchCommands(commands, services.now());
  });
}

export function sendToOrganization(
  services: Services,
  fleet: Fleet,
  body: z.output<typeof organizationCommandBody>,
): Promise<CommandBatch> {
  const { actor } = fleet;
  const { command_type } = body;
  if (POLICY_COMMANDS.includes(command_type)) {
    requireAdmin(fleet, 'Changing a setting for a whole organization');
  }
  if (command_type === 'isolate') requireAdmin(fleet, 'Isolating a whole organization');
  const id = fleet.organization.entity_id;
  const dispatch = { ...dispatchOf(fleet, body), organizationWide: true };

  return services.database.scoped([id], async (tx) => {
    await lockOrganization(tx, id);
    // It is serialized with `PUT /settings`, as it may start from the value in force.
    if (POLICY_COMMANDS.includes(command_type)) await revise(tx, id);
    const data = await dataOf(services, tx, fleet, { organizationId: id }, body);
    await saveOrganizationSetting(services, tx, actor, id, data);
    const groups = await overridingGroups(services, tx, id, data);
    const agents = await agentsIn(tx, { organizationIds: [id] })
      .select(RECIPIENT_COLUMNS)
      .where('source', '=', 'agent')
      .where('revoked_at', 'is', null)
      .orderBy('hostname')
      .execute();
    const orders = agents.map((agent) => ({
      agent,
      data,
      alertId: body.alert_id,
      overridingGroup: groups.get(agent.id),
    }));
    const queued = await queueCommands(services, tx, id, dispatch, orders);
    const counts = {
      agents: queued.length,
      refused: queued.filter(({ outcome }) => outcome === 'refused').length,
      repeated: queued.filter(({ outcome }) => outcome === 'repeated').length,
    };
    const [first] = queued;
    if (first && counts.repeated === counts.agents) return { batch_id: first.batchId, ...counts };

    await audit(tx, id, {
      action: 'command.sent',
      actor,
      at: services.now(),
      targetId: dispatch.batchId,
      after: { command_type, data, agents: counts.agents },
    });
    return { batch_id: dispatch.batchId, ...counts };
  });
}
