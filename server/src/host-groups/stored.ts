/** The groups' settings can be 60 MB together, so each is read only when it has changed. */
import type { Settings } from '@redoubt/shared-contracts/settings';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import type { Row } from '../database/tables';

const MAX_CACHED_BYTES = 128 * 2 ** 20;
const ENTRY_OVERHEAD_BYTES = 200;

const byDigest = new LRUCache<string, Partial<Settings>>({
  maxSize: MAX_CACHED_BYTES,
  sizeCalculation: (settings) => JSON.stringify(settings).length + ENTRY_OVERHEAD_BYTES,
});

/** For a query on `host_groups`. */
export const SETTINGS_DIGEST = sql<string>`settings_digest`.as('settings_digest');

export async function withSettings<Group extends { id: string; settings_digest: string }>(
  tx: Queries,
  groups: Group[],
): Promise<(Omit<Group, 'settings_digest'> & { settings: Partial<Settings> })[]> {
  const byId = new Map(
    groups.map(({ id, settings_digest }) => [id, byDigest.get(settings_digest)]),
  );
  const missing = groups.flatMap(({ id }) => (byId.get(id) ? [] : id));
  const read = tx.selectFrom('host_groups').select(['id', 'settings', SETTINGS_DIGEST]);
  for (const row of missing.length ? await read.where(among('id', missing)).execute() : []) {
    byId.set(row.id, row.settings);
    byDigest.set(row.settings_digest, row.settings);
  }
  return groups.map(({ settings_digest, ...group }) => ({
    ...group,
    settings: byId.get(group.id) ?? {},
  }));
}

export async function groupsInOrder(
  tx: Queries,
  organizationId: string,
): Promise<Row<'host_groups'>[]> {
  const groups = await tx
    .selectFrom('host_groups')
    .select(['organization_id', 'id', 'name', 'priority', 'revision', 'updated_by', 'updated_at'])
    .select(['kind', 'agent_ids', 'hostnames', 'systems', 'tags', SETTINGS_DIGEST])
    .where('organization_id', '=', organizationId)
    .orderBy('priority')
    .execute();
  return withSettings(tx, groups);
}
