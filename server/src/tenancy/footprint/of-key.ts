/** What a key with the `manage` scope sets up bears the key's id, where a user's would be. */
import { sql } from 'kysely';
import { asOwner, type Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { KeyDeletion } from '../../core/hooks';
import type { Services } from '../../core/services';
import { findLeftovers, revokeLeftovers } from './footprint';
import { organizationsUnder } from './of-member';

const AUTHOR_COLUMNS = [
  ['api_keys', 'organization_id', 'created_by_id'],
  ['invitations', 'organization_id', 'invited_by_id'],
  ['memberships', 'organization_id', 'invited_by_id'],
  ['channel_destinations', 'organization_id', 'added_by_id'],
  ['feed_destinations', 'organization_id', 'set_by_id'],
  ['organizations', 'id', 'slack_hook_set_by_id'],
] as const;

/** Ends what the key set up, if asked to. The rest passes to the key's maker, and so stays in their footprint. */
export function settleKeyFootprint(
  services: Services,
  tx: Queries,
  { actor, organization, key, revokesFootprint }: KeyDeletion,
): Promise<void> {
  return asOwner(tx, async () => {
    const organizationIds = await organizationsUnder(tx, organization);
    if (revokesFootprint) {
      const whose = { userIds: [key.id], addresses: [], leaving: organization.entity_id };
      await revokeLeftovers(
        await findLeftovers({ services, tx, actor, organizationIds, ...whose }),
      );
    }
    if (!key.created_by_id) return;
    for (const [table, owner, author] of AUTHOR_COLUMNS) {
      await sql`update ${sql.table(table)} set ${sql.ref(author)} = ${key.created_by_id}
        where ${among(owner, organizationIds)} and ${sql.ref(author)} = ${key.id}`.execute(tx);
    }
  });
}
