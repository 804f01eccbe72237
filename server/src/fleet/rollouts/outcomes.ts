/** Records what has become of a rollout's hosts since the last look. */
import type { CommandState } from '@redoubt/shared-contracts/commands';
import type { RolloutHostState } from '@redoubt/shared-contracts/rollouts';
import { sql } from 'kysely';
import { among } from '../../core/database/queries';
import { statusAt } from '../../core/hosts/status';
import { after, MINUTE } from '../../core/time';
import { LEFT_OUT, whyLeftOut } from './readiness';
import { agentIs, isHost, moveHosts, recallCommands, type Locked } from './store';

interface Sent {
  state: CommandState | null;
  result: string | null;
  delivered_at: Date | null;
}

function outcomeOf({ state, result, delivered_at }: Sent): {
  state: RolloutHostState;
  reason?: string | null;
} {
  if (state === 'done') return { state: 'upgraded', reason: result };
  if (state === 'failed') return { state: 'failed', reason: result };
  if (state === 'cancelled') return { state: 'skipped', reason: result };
  if (state && !delivered_at) return { state: 'waiting' };
  return { state: 'failed', reason: 'The agent took the command, and reported no result in time.' };
}

export async function recordResults(locked: Locked): Promise<void> {
  const { services, tx, rollout } = locked;
  const now = services.now();
  // Or it would keep another host from its turn until the command expires.
  const isOffline = agentIs(sql`${statusAt(now)} <> 'online'`);
  await recallCommands(locked, 'The host went offline before it fetched this.', isOffline);
  const ended = await tx
    .selectFrom('rollout_hosts as host')
    .leftJoin('commands', (join) =>
      join
        .onRef('commands.organization_id', '=', 'host.organization_id')
        .onRef('commands.id', '=', 'host.command_id'),
    )
    .select(['host.agent_id', 'commands.state', 'result', 'delivered_at'])
    .where('rollout_id', '=', rollout.id)
    .where('host.state', '=', 'upgrading')
    .where(
      sql<boolean>`(commands.id is null or commands.ended_at is not null or expires_at <= ${now})`,
    )
    .execute();
  for (const sent of ended)
    await moveHosts(locked, 'upgrading', isHost(sent.agent_id), outcomeOf(sent));
}

/** What the wait between stages is for: an agent can pass its drill and still not last. */
export async function recordLateFailures(locked: Locked): Promise<void> {
  const { version, stage } = locked.rollout;
  const failures = {
    'The new agent crashed after the upgrade. See its crash log.': sql<boolean>`exists (
      select from crash_logs where organization_id = rollout_hosts.organization_id
        and agent_id = rollout_hosts.agent_id and version = ${version}
        and received_at > rollout_hosts.ended_at)`,
    'The host fell silent after the upgrade.': agentIs(sql`silence_noted and revoked_at is null`),
  };
  for (const [reason, test] of Object.entries(failures)) {
    const inThisStage = sql<boolean>`stage = ${stage} and ${test}`;
    await moveHosts(locked, 'upgraded', inThisStage, { state: 'failed', reason });
  }
}

/** `managed` are the organizations that the rollout's own still reaches. */
export async function skipFormerCustomers(locked: Locked, managed: string[]): Promise<void> {
  const hasLeft = sql<boolean>`not ${among('organization_id', managed)}`;
  const reason = 'The customer was deleted, or has left the provider that started the rollout.';
  await recallCommands(locked, reason, hasLeft);
  await moveHosts(locked, 'waiting', hasLeft, { state: 'skipped', reason });
}

/** Such as those that were removed, or upgraded in another way. It reads them all, so it does so once a minute. */
export async function skipLeftOut(locked: Locked): Promise<void> {
  const { services, tx, rollout } = locked;
  const now = services.now();
  if (rollout.hosts_checked_at && after(rollout.hosts_checked_at, MINUTE) > now) return;
  await tx
    .updateTable('rollouts')
    .set({ hosts_checked_at: now })
    .where('id', '=', rollout.id)
    .execute();

  const why = whyLeftOut(rollout.version);
  const found = await tx
    .selectFrom('agents')
    .select([why.$notNull().as('why'), sql<string[]>`jsonb_agg(id)`.as('ids')])
    .where(
      sql<boolean>`(organization_id, id) in (select organization_id, agent_id
      from rollout_hosts where rollout_id = ${rollout.id} and state = 'waiting')`,
    )
    .where(why, 'is not', null)
    .groupBy('why')
    .execute();
  for (const { why, ids } of found) {
    const outcome = { state: 'skipped', reason: LEFT_OUT[why] } as const;
    await moveHosts(locked, 'waiting', among('agent_id', ids), outcome);
  }
}
