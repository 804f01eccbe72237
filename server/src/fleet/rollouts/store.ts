/** Changes to one rollout and its hosts. They run without a scope, with the rollout's row locked. */
import type { RolloutHostState, RolloutState } from '@redoubt/shared-contracts/rollouts';
import { sql, type Expression, type SqlBool, type Updateable } from 'kysely';
import { audit, type Actor, type AuditEntry } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among, totalOf } from '../../core/database/queries';
import type { Row, Tables } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { addCommandsToFeed } from '../commands/feed';

export interface Locked {
  services: Services;
  tx: Queries;
  /** Kept current by `updateRollout`. */
  rollout: Row<'rollouts'>;
}

export const SERVER: Actor = { kind: 'system', id: null, name: 'Rollout', address: null };

/** Serializes whatever puts hosts in a rollout, since a host can be in only one at a time. */
export async function lockHostAssignment(tx: Queries): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended('rollout_hosts', 0))`.execute(tx);
}

export function hintRollout(
  { live }: Services,
  rollout: Pick<Row<'rollouts'>, 'id' | 'organization_id'>,
  hosts: { organization_id: string }[],
): void {
  for (const id of new Set([rollout, ...hosts].map((each) => each.organization_id)))
    live.hint('update', 'rollout', id, [rollout.id]);
}

export async function updateRollout(
  { services, tx, rollout }: Locked,
  changes: Updateable<Tables['rollouts']>,
): Promise<void> {
  await tx.updateTable('rollouts').set(changes).where('id', '=', rollout.id).execute();
  Object.assign(rollout, changes);
  const customers = tx.selectFrom('rollout_hosts').where('rollout_id', '=', rollout.id);
  hintRollout(services, rollout, await customers.select('organization_id').distinct().execute());
}

const ACTIONS: Record<RolloutState, AuditEntry['action']> = {
  running: 'rollout.resumed',
  paused: 'rollout.paused',
  halted: 'rollout.halted',
  done: 'rollout.finished',
  cancelled: 'rollout.cancelled',
};

/** Every customer with a host in the rollout reads `reason`, so it names no host and no customer. */
export async function changeState(
  locked: Locked,
  actor: Actor,
  state: RolloutState,
  reason: string | null,
  details: object = {},
): Promise<void> {
  const { services, tx, rollout } = locked;
  const at = services.now();
  const hasEnded = state === 'done' || state === 'cancelled';
  await audit(tx, rollout.organization_id, {
    action: ACTIONS[state],
    actor,
    at,
    targetId: rollout.id,
    after: {
      version: rollout.version,
      stage: rollout.stage,
      ...(reason && { reason }),
      ...details,
    },
  });
  await updateRollout(locked, {
    state,
    reason,
    skip_rest_at: null,
    ...(hasEnded && { ended_at: at, next_stage_at: null }),
  });
}

export async function countHosts(
  { tx, rollout }: Locked,
  state: RolloutHostState,
): Promise<number> {
  const hosts = tx.selectFrom('rollout_hosts').where('rollout_id', '=', rollout.id);
  return (await totalOf(hosts.where('state', '=', state))).total;
}

/** Moves those of the hosts in the state `from` that pass the test. */
export async function moveHosts(
  { services, tx, rollout }: Locked,
  from: RolloutHostState,
  test: Expression<SqlBool>,
  to: { state: RolloutHostState; reason?: string | null; command_id?: string },
): Promise<void> {
  const isOpen = to.state === 'waiting' || to.state === 'upgrading';
  const moved = await tx
    .updateTable('rollout_hosts')
    .set({ reason: null, ...to, ended_at: isOpen ? null : services.now() })
    .where('rollout_id', '=', rollout.id)
    .where('state', '=', from)
    .where(test)
    .returning('organization_id')
    .execute();
  if (moved.length) hintRollout(services, rollout, moved);
}

export const ALL = sql<SqlBool>`true`;

export function isHost(agentId: string): Expression<SqlBool> {
  return sql`agent_id = ${agentId}`;
}

/** A test for `moveHosts`, from one for a query on `agents`. */
export function agentIs(test: Expression<SqlBool>): Expression<SqlBool> {
  return sql`exists (select from agents where agents.organization_id = rollout_hosts.organization_id
    and agents.id = rollout_hosts.agent_id and ${test})`;
}

/** Takes back the commands that no agent has fetched yet. Their hosts wait again. */
export async function recallCommands(
  locked: Locked,
  result: string,
  test: Expression<SqlBool> = ALL,
): Promise<void> {
  const { services, tx, rollout } = locked;
  const sent = tx
    .selectFrom('rollout_hosts')
    .select(['organization_id', 'command_id'])
    .where('rollout_id', '=', rollout.id)
    .where('state', '=', 'upgrading')
    .where(test);
  const recalled = await tx
    .updateTable('commands')
    .set({ state: 'cancelled', result, ended_at: services.now() })
    .where(sql<SqlBool>`(organization_id, id) in ${sent}`)
    .where('state', '=', 'pending')
    .returning(['organization_id', 'id'])
    .execute();
  await addCommandsToFeed(tx, recalled, { at: services.now() });
  for (const { organization_id, id } of recalled)
    services.live.hint('update', 'command', organization_id, [id]);
  const ids = recalled.map(({ id }) => id);
  if (ids.length)
    await moveHosts(locked, 'upgrading', among('command_id', ids), { state: 'waiting' });
}

/** An upgrade that a host has begun goes on, and its outcome is still recorded. */
export async function stopRollout(
  locked: Locked,
  actor: Actor,
  state: 'paused' | 'halted' | 'cancelled',
  reason: string,
): Promise<void> {
  await recallCommands(locked, `The rollout was ${state}.`);
  if (state === 'cancelled') await skipRestOfCancelled(locked);
  await changeState(locked, actor, state, reason);
}

export function skipRestOfCancelled(locked: Locked): Promise<void> {
  const reason = 'The rollout was cancelled before its turn.';
  return moveHosts(locked, 'waiting', ALL, { state: 'skipped', reason });
}
