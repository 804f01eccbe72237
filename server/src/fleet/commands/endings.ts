/** The ways in which a command ends other than by an agent's result. */
import type { CancelBody } from '@redoubt/shared-contracts/commands';
import type { Total } from '@redoubt/shared-contracts/envelope';
import { sql } from 'kysely';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { AgentKey } from '../../core/hosts/keys';
import { conflict, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { addCommandsToFeed } from './feed';
import { commandsIn, readCommand } from './list';
import { isCancellableAt, isOpenAt } from './state';

export function cancelCommands(
  { database, live, now }: Services,
  scope: Scope,
  { entity_id, batch_id = '' }: CancelBody,
): Promise<Total> {
  const at = now();
  const [column, id] = entity_id ? (['id', entity_id] as const) : (['batch_id', batch_id] as const);
  return database.scoped(scope.organizationIds, async (tx) => {
    const cancelled = await tx
      .updateTable('commands')
      .set({ state: 'cancelled', result: `Cancelled by ${scope.actor.name}.`, ended_at: at })
      .where(among('organization_id', scope.organizationIds))
      .where(column, '=', id)
      .where(isCancellableAt(at))
      .returning(['organization_id', 'id', 'command_type'])
      .execute();
    await addCommandsToFeed(tx, cancelled, { at, actor_name: scope.actor.name });

    if (!cancelled.length && entity_id) await refuseUnlessCancelled(tx, scope, entity_id, at);
    if (!cancelled.length && !entity_id) {
      const batch = commandsIn(tx, scope).select('id').where('batch_id', '=', id).limit(1);
      if (!(await batch.executeTakeFirst())) throw notFound('The batch');
    }
    for (const organizationId of new Set(cancelled.map((row) => row.organization_id))) {
      const own = cancelled.filter((row) => row.organization_id === organizationId);
      const facts = { command_type: own[0]?.command_type, commands: own.length };
      await audit(tx, organizationId, {
        action: 'command.cancelled',
        actor: scope.actor,
        at,
        targetId: id,
        before: { ...facts, state: 'pending' },
        after: { ...facts, state: 'cancelled' },
      });
      for (const row of own) live.hint('update', 'command', organizationId, [row.id]);
    }
    return { total: cancelled.length };
  });
}

async function refuseUnlessCancelled(
  tx: Queries,
  scope: Scope,
  id: string,
  at: Date,
): Promise<void> {
  const { state, data, ended_at } = await readCommand(tx, scope, id, at);
  if (state === 'cancelled') return;
  let reason = 'The agent already has it.';
  if (ended_at) reason = `It has already ended as ${state}.`;
  else if (data.key) reason = 'The setting is already saved. To undo it, send the earlier value.';
  throw conflict('not_cancellable', `The command cannot be cancelled. ${reason}`);
}

/** A revoked agent will never answer. */
export async function withdrawCommands(
  { live, now }: Services,
  tx: Queries,
  agents: AgentKey[],
): Promise<void> {
  const result = sql<string>`case when delivered_at is null then 'The agent was revoked.'
    else 'The agent was revoked after this was sent. It may have run.' end`;
  const withdrawn = await tx
    .updateTable('commands')
    .set({ state: 'cancelled', result, ended_at: now() })
    .where(among('organization_id', [...new Set(agents.map((agent) => agent.organization_id))]))
    .where(
      among(
        'agent_id',
        agents.map(({ id }) => id),
      ),
    )
    .where(isOpenAt(now()))
    .returning(['organization_id', 'id'])
    .execute();
  await addCommandsToFeed(tx, withdrawn, { at: now() });
  for (const { organization_id, id } of withdrawn)
    live.hint('update', 'command', organization_id, [id]);
}

/** Readers see expiry without this. It tells open consoles and the feed, and any process may run it at any time. */
export async function expireCommands({ database, live, now }: Services): Promise<void> {
  const expired = await database.transaction(async (tx) => {
    const ended = await tx
      .updateTable('commands')
      .set((eb) => ({ state: 'expired', ended_at: eb.ref('expires_at') }))
      .where('ended_at', 'is', null)
      .where('expires_at', '<=', now())
      .returning(['organization_id', 'id'])
      .execute();
    await addCommandsToFeed(tx, ended, { at: now() });
    return ended;
  });
  for (const { organization_id, id } of expired) {
    live.hint('update', 'command', organization_id, [id]);
  }
}
