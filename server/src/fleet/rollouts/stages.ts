/** Decides whose turn it is in a running rollout, and when a stage or the rollout is over. */
import { sql } from 'kysely';
import { among, totalOf } from '../../core/database/queries';
import { after, HOUR, MINUTE } from '../../core/time';
import { whyNotReady } from './readiness';
import {
  agentIs,
  ALL,
  changeState,
  countHosts,
  hintRollout,
  moveHosts,
  SERVER,
  updateRollout,
  type Locked,
} from './store';

/** The first of the waiting hosts that could be upgraded now, up to and including a stage. */
async function readyHosts(
  { services, tx, rollout }: Locked,
  lastStage: number,
  limit: number,
): Promise<string[]> {
  const hosts = await tx
    .selectFrom('rollout_hosts')
    .select('agent_id')
    .where('rollout_id', '=', rollout.id)
    .where('state', '=', 'waiting')
    .where('stage', '<=', lastStage)
    .where(agentIs(sql`${whyNotReady(services.now())} is null`))
    .orderBy('stage')
    .orderBy('position')
    .limit(limit)
    .execute();
  return hosts.map(({ agent_id }) => agent_id);
}

async function countInStage(
  { tx, rollout }: Locked,
  state: 'waiting' | 'upgraded',
): Promise<number> {
  const hosts = tx
    .selectFrom('rollout_hosts')
    .where((eb) => eb.and({ rollout_id: rollout.id, stage: rollout.stage, state }));
  return (await totalOf(hosts)).total;
}

/** A stage without one upgraded host has shown nothing, so hosts of later stages are moved into it. */
async function refillStage(locked: Locked): Promise<void> {
  const { services, tx, rollout } = locked;
  const absent = await countInStage(locked, 'waiting');
  const ids = await readyHosts(locked, rollout.stage_count, Math.max(absent, 1));
  const moved = await tx
    .updateTable('rollout_hosts')
    .set({ stage: rollout.stage })
    .where('rollout_id', '=', rollout.id)
    .where(among('agent_id', ids))
    .returning('organization_id')
    .execute();
  hintRollout(services, rollout, moved);
  if (rollout.next_stage_at) await updateRollout(locked, { next_stage_at: null });
}

async function beginNextStageWhenDue(locked: Locked): Promise<void> {
  const { services, rollout } = locked;
  const due = rollout.next_stage_at ?? after(services.now(), rollout.wait_minutes * MINUTE);
  if (due <= services.now())
    await updateRollout(locked, {
      stage: rollout.stage + 1,
      next_stage_at: null,
      skip_rest_at: null,
    });
  else if (!rollout.next_stage_at)
    await updateRollout(locked, { next_stage_at: due, skip_rest_at: null });
}

async function finishWhenDue(locked: Locked): Promise<void> {
  const { services, rollout } = locked;
  const due = rollout.skip_rest_at ?? after(services.now(), rollout.offline_hours * HOUR);
  if (due > services.now() && (await countHosts(locked, 'waiting'))) {
    if (!rollout.skip_rest_at) await updateRollout(locked, { skip_rest_at: due });
    return;
  }
  const reason = 'It was still offline or under attack when the rollout ended.';
  await moveHosts(locked, 'waiting', ALL, { state: 'skipped', reason });
  await changeState(locked, SERVER, 'done', null);
}

/**
 * The agents to send the upgrade to now, so that at most `atOnce` have it. A host that is not ready
 * holds up no stage: it gets its turn as soon as it is.
 */
export async function nextHosts(locked: Locked, atOnce: number): Promise<string[]> {
  const { rollout } = locked;
  const upgrading = await countHosts(locked, 'upgrading');
  const due = (): Promise<string[]> =>
    readyHosts(locked, rollout.stage, Math.max(atOnce - upgrading, 0));
  const hosts = await due();
  if (hosts.length || upgrading) return hosts;

  const [anyLater] = await readyHosts(locked, rollout.stage_count, 1);
  if (!anyLater) {
    await finishWhenDue(locked);
    return [];
  }
  if (await countInStage(locked, 'upgraded')) await beginNextStageWhenDue(locked);
  else await refillStage(locked);
  return due();
}
