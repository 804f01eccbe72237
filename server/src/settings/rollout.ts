import type { Rollout } from '@redoubt/shared-contracts/settings';
import type { Scope } from '../access/scope';
import { hasApplied, offerFor } from '../agents/offer';
import { policiesIn } from '../agents/policy';
import { hostsIn } from '../policies/hosts';
import type { Services } from '../services';

export function readRollout({ database, now }: Services, scope: Scope): Promise<Rollout> {
  const id = scope.organization.entity_id;
  return database.scoped([id], async (tx) => {
    const policyOf = await policiesIn(tx, id, now());
    const rollout = { agents: 0, applied: 0, refused: 0, outdated: 0 };
    for (const host of await hostsIn(tx, [id])) {
      if (host.revoked_at || host.source !== 'agent') continue;
      const offer = offerFor(policyOf(host), host.capabilities);
      rollout.agents += 1;
      if (hasApplied(host, offer)) rollout.applied += 1;
      else if (host.refused_policy_version === offer.version) rollout.refused += 1;
      else if (offer.shortfall) rollout.outdated += 1;
    }
    return rollout;
  });
}
