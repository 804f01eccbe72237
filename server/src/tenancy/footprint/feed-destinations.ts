import { audit } from '../../core/audit/audit';
import { among } from '../../core/database/queries';
import type { Finder, Search } from './leftover';

/** It keeps its place in the feed. Whoever turns it on again counts as having set it up. */
async function pause(
  { services, tx, actor }: Search,
  id: string,
  wasEnabled: boolean,
): Promise<void> {
  const paused = await tx
    .updateTable('feed_destinations')
    .set({ enabled: false, set_by_id: null })
    .where('id', '=', id)
    .returning(['organization_id', 'label', 'address'])
    .executeTakeFirst();
  if (!paused) return;
  const { organization_id, ...names } = paused;
  await audit(tx, organization_id, {
    action: 'feed_destination.saved',
    actor,
    at: services.now(),
    targetId: id,
    before: { ...names, enabled: wasEnabled },
    after: { ...names, enabled: false },
  });
  services.live.hint('update', 'notification', organization_id, []);
}

export const feedDestinations: Finder = async (search) => {
  const rows = await search.tx
    .selectFrom('feed_destinations')
    .select(['organization_id', 'id', 'label', 'address', 'enabled'])
    .where(among('organization_id', search.organizationIds))
    .where(among('set_by_id', search.userIds))
    .execute();
  return rows.map(({ organization_id, id, label, address, enabled }) => ({
    organizationId: organization_id,
    key: id,
    description: `The SIEM destination “${label}”, which pushes events to ${address}`,
    revoke: () => pause(search, id, enabled),
  }));
};
