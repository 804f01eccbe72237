/** Moves rollouts on. All that it knows is in the database, so any process may run it at any time. */
import { compareAgentVersions } from '@redoubt/shared-contracts/agent-upgrade';
import { ROLLOUT_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { Actor } from '../../core/audit/audit';
import type { Services } from '../../core/services';
import { withManaged } from '../../identity/access/scope';
import { offeredVersion } from '../agent-queries/version';
import { sendUpgrades } from '../commands/send';
import { chooseUpgrade, upgradeOffer, type UpgradeOffer } from '../commands/upgrade-offer';
import { whyNoRollout } from './offer';
import { recordLateFailures, recordResults, skipFormerCustomers, skipLeftOut } from './outcomes';
import { senderOf } from './sender';
import { nextHosts } from './stages';
import {
  countHosts,
  isHost,
  moveHosts,
  SERVER,
  skipRestOfCancelled,
  stopRollout,
  type Locked,
} from './store';

/** What a running rollout needs, and cannot find out inside a transaction. */
interface Supply {
  offer: UpgradeOffer;
  refusal: string | undefined;
  /** Its share of the hosts that may download at once. */
  atOnce: number;
}

export async function hasTooManyFailures(locked: Locked): Promise<boolean> {
  const { allowed_failures, accepted_failures } = locked.rollout;
  return (await countHosts(locked, 'failed')) > allowed_failures + accepted_failures;
}

async function send(
  locked: Locked,
  scope: { actor: Actor; organizationIds: string[] },
  { offer, atOnce }: Supply,
): Promise<void> {
  const { services, tx, rollout } = locked;
  const agentIds = await nextHosts(locked, Math.min(rollout.at_once, atOnce));
  for (const { id, order } of await sendUpgrades(services, tx, scope, offer, agentIds)) {
    // Such a host was never tried, so it says nothing against the version.
    const { refusal } = chooseUpgrade(offer, order.agent);
    const state = refusal ? 'skipped' : 'upgrading';
    await moveHosts(locked, 'waiting', isHost(order.agent.id), {
      state,
      reason: refusal ?? null,
      command_id: id,
    });
  }
}

async function advance(locked: Locked, supply: Supply | undefined): Promise<void> {
  const { services, tx, rollout } = locked;
  const stop = (state: 'halted' | 'cancelled', reason: string): Promise<void> =>
    stopRollout(locked, SERVER, state, reason);
  await recordResults(locked);
  if (rollout.ended_at) return skipRestOfCancelled(locked);

  const owner = await tx
    .selectFrom('organizations')
    .select(['id as entity_id', 'organization_type', 'deleted_at'])
    .where('id', '=', rollout.organization_id)
    .executeTakeFirstOrThrow();
  if (owner.deleted_at) return stop('cancelled', 'The organization that started it was deleted.');
  const offered = offeredVersion(services.config);
  if (compareAgentVersions(offered, rollout.version) > 0)
    return stop('cancelled', `The server now offers version ${offered}. Start a new rollout.`);

  const organizationIds = await withManaged(tx, owner);
  await skipFormerCustomers(locked, organizationIds);
  if (rollout.state === 'halted') return;
  await recordLateFailures(locked);
  if (await hasTooManyFailures(locked))
    return stop('halted', 'More upgrades have failed than it allows.');
  if (rollout.state === 'paused' || !supply) return;

  // Among several servers, one may simply not have been upgraded yet.
  if (offered !== rollout.version)
    return stop('halted', `A server offers the older version ${offered}.`);
  if (supply.refusal) return stop('halted', supply.refusal);
  const actor = await senderOf(locked);
  if (!actor) return stop('halted', 'Whoever started or last resumed it is no longer an admin.');
  await skipLeftOut(locked);
  await send(locked, { actor, organizationIds }, supply);
}

export async function advanceRollouts(services: Services): Promise<void> {
  const { database, log } = services;
  const open = await database.unscoped
    .selectFrom('rollouts')
    .select(['id', 'state'])
    .where(
      sql<boolean>`ended_at is null or exists (
      select from rollout_hosts where rollout_id = rollouts.id and state = 'upgrading')`,
    )
    .orderBy('serial')
    .execute();
  const running = open.filter(({ state }) => state === 'running').length;
  const supply = running
    ? {
        offer: await upgradeOffer(services),
        refusal: await whyNoRollout(services),
        atOnce: Math.max(Math.floor(ROLLOUT_LIMITS.atOnce / running), 1),
      }
    : undefined;

  for (const { id } of open) {
    await database
      .transaction(async (tx) => {
        const row = tx.selectFrom('rollouts').selectAll().where('id', '=', id);
        const rollout = await row.forNoKeyUpdate().skipLocked().executeTakeFirst();
        if (rollout) await advance({ services, tx, rollout }, supply);
      })
      // One rollout's trouble must not hold up the others. The next round tries it again.
      .catch((err: unknown) => log.warn({ err, rollout: id }, 'A rollout could not be advanced'));
  }
}
