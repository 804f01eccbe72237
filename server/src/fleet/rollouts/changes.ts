/** What an admin does: start, pause, resume and cancel. The worker sends the commands. */
import { randomUUID } from 'node:crypto';
import type {
  resumeRolloutBody,
  AgentRollout,
  startRolloutBody,
} from '@redoubt/shared-contracts/rollouts';
import { sql } from 'kysely';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { chunksOf } from '../../core/database/queries';
import { conflict, forbidden, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';
import { isOutdated, offeredVersion } from '../agent-queries/version';
import { getRollout, rolloutsIn } from './list';
import { hasWindowsArchive, whyNoRollout } from './offer';
import { planRollout, type Plan } from './plan';
import { isInOpenRollout } from './readiness';
import {
  agentIs,
  changeState,
  countHosts,
  hintRollout,
  lockHostAssignment,
  moveHosts,
  stopRollout,
  updateRollout,
  type Locked,
} from './store';
import { hasTooManyFailures } from './worker';

const HOSTS_PER_STATEMENT = 5000;

async function requireOffer(services: Services, version: string): Promise<void> {
  const offered = offeredVersion(services.config);
  if (version !== offered)
    throw conflict('version_changed', `This server now offers version ${offered}, not ${version}.`);
  const refusal = await whyNoRollout(services);
  if (refusal) throw conflict('no_upgrade_offered', refusal);
}

async function insertHosts(tx: Queries, id: string, hosts: Plan['included']): Promise<void> {
  const rows = hosts.map(({ organization_id, id: agent_id, stage, version }, position) => ({
    organization_id,
    agent_id,
    stage,
    position,
    version,
  }));
  for (const some of chunksOf(rows, HOSTS_PER_STATEMENT)) {
    await sql`insert into rollout_hosts (rollout_id, organization_id, agent_id, stage, position, from_version)
      select ${id}::uuid, * from jsonb_to_recordset(${JSON.stringify(some)}::text::jsonb)
        as host(organization_id uuid, agent_id uuid, stage integer, position integer, version text)`.execute(
      tx,
    );
  }
}

export async function startRollout(
  services: Services,
  scope: Scope,
  body: z.output<typeof startRolloutBody>,
): Promise<AgentRollout> {
  const { actor, organization } = scope;
  const { version = offeredVersion(services.config), stages, order, tag } = body;
  const { wait_minutes, allowed_failures, at_once, offline_hours } = body;
  const settings = { version, wait_minutes, allowed_failures, at_once, offline_hours };
  const rollout = { organization_id: organization.entity_id, id: randomUUID() };
  await requireOffer(services, version);
  const forWindows = await hasWindowsArchive(services);

  await services.database.scoped(scope.organizationIds, async (tx) => {
    await lockHostAssignment(tx);
    const at = services.now();
    const { included, leftOut } = await planRollout(tx, scope, body, { version, forWindows }, at);
    const last = included.at(-1);
    if (!last) {
      const why = leftOut.some(({ left_out }) => left_out === 'taken')
        ? 'Those that could be are in another rollout.'
        : 'The preview says why.';
      throw conflict('no_hosts', `None of the chosen hosts can be upgraded. ${why}`);
    }
    await tx
      .insertInto('rollouts')
      .values({
        ...rollout,
        ...settings,
        state: 'running',
        stage_count: last.stage,
        sender_id: actor.id,
        started_by: actor.name,
        started_at: at,
      })
      .execute();
    await insertHosts(tx, rollout.id, included);
    await audit(tx, rollout.organization_id, {
      action: 'rollout.started',
      actor,
      at,
      targetId: rollout.id,
      after: { ...settings, stages, order, tag },
    });
    hintRollout(services, rollout, included);
  });
  return getRollout(services, scope, rollout.id);
}

/** `wanted` is the state that `change` leads to. Asking for it a second time changes nothing. */
async function control(
  services: Services,
  scope: Scope,
  id: string,
  wanted: AgentRollout['state'],
  change: (locked: Locked) => Promise<void>,
): Promise<AgentRollout> {
  await services.database.transaction(async (tx) => {
    const visible = rolloutsIn(tx, scope).selectAll().where('id', '=', id);
    const rollout = await visible.forNoKeyUpdate().executeTakeFirst();
    if (!rollout) throw notFound('The rollout');
    if (!scope.organizationIds.includes(rollout.organization_id))
      throw forbidden('role_required', 'Only an admin where the rollout was started can change it');
    if (rollout.state === wanted) return;
    if (rollout.ended_at)
      throw conflict('rollout_ended', `The rollout has already ended as ${rollout.state}.`);
    await change({ services, tx, rollout });
  });
  return getRollout(services, scope, id);
}

export function pauseRollout(services: Services, scope: Scope, id: string): Promise<AgentRollout> {
  return control(services, scope, id, 'paused', async (locked) => {
    const { state, reason } = locked.rollout;
    if (state === 'halted') throw conflict('rollout_halted', `The rollout has halted. ${reason}`);
    await stopRollout(locked, scope.actor, 'paused', `Paused by ${scope.actor.name}.`);
  });
}

export function cancelRollout(services: Services, scope: Scope, id: string): Promise<AgentRollout> {
  return control(services, scope, id, 'cancelled', (locked) =>
    stopRollout(locked, scope.actor, 'cancelled', `Cancelled by ${scope.actor.name}.`),
  );
}

/** A host that failed after its upgrade runs the new version, so there is nothing to retry on it. */
async function retryFailed(locked: Locked): Promise<void> {
  await lockHostAssignment(locked.tx);
  const canRetry = agentIs(sql`${isOutdated(locked.rollout.version)} and not ${isInOpenRollout}`);
  await moveHosts(locked, 'failed', canRetry, { state: 'waiting' });
}

export async function resumeRollout(
  services: Services,
  scope: Scope,
  id: string,
  { failed }: z.output<typeof resumeRolloutBody>,
): Promise<AgentRollout> {
  const { version, ended_at } = await getRollout(services, scope, id);
  if (!ended_at) await requireOffer(services, version);
  return control(services, scope, id, 'running', async (locked) => {
    if (!failed && (await hasTooManyFailures(locked))) {
      throw conflict(
        'failures_undecided',
        'Failures have halted the rollout. Choose whether to retry those hosts or leave them.',
      );
    }
    if (failed === 'retry') await retryFailed(locked);
    await updateRollout(locked, {
      sender_id: scope.actor.id,
      ...(failed && { accepted_failures: await countHosts(locked, 'failed') }),
      // The hosts that are tried again get the whole wait too.
      ...(failed === 'retry' && { next_stage_at: null }),
    });
    await changeState(locked, scope.actor, 'running', null, { failed });
  });
}
