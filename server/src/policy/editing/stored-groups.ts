/** The groups' settings can be 60 MB together, and their lists 8 MB, so each is read only when it has changed. */
import type { Membership } from '@redoubt/detection/policies';
import type { Settings } from '@redoubt/shared-contracts/settings';
import { LRUCache } from 'lru-cache';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';

const ENTRY_OVERHEAD_BYTES = 200;

function cacheOf<Value extends object>(megabytes: number): LRUCache<string, Value> {
  return new LRUCache({
    maxSize: megabytes * 2 ** 20,
    sizeCalculation: (value) => JSON.stringify(value).length + ENTRY_OVERHEAD_BYTES,
  });
}

const byDigest = cacheOf<Partial<Settings>>(128);
const byRevision = cacheOf<Membership>(32);

export async function withSettings<Group extends { id: string; settings_digest: string }>(
  tx: Queries,
  groups: Group[],
): Promise<(Omit<Group, 'settings_digest'> & { settings: Partial<Settings> })[]> {
  const byId = new Map(
    groups.map(({ id, settings_digest }) => [id, byDigest.get(settings_digest)]),
  );
  const missing = groups.flatMap(({ id }) => (byId.get(id) ? [] : id));
  const read = tx.selectFrom('host_groups').select(['id', 'settings', 'settings_digest']);
  for (const row of missing.length ? await read.where(among('id', missing)).execute() : []) {
    byId.set(row.id, row.settings);
    byDigest.set(row.settings_digest, row.settings);
  }
  return groups.map(({ settings_digest, ...group }) => ({
    ...group,
    settings: byId.get(group.id) ?? {},
  }));
}

/** With the writing transaction's id, since the revision of an edit that is rolled back is used again. */
const VERSION = sql<string>`concat_ws(' ', id, revision, xmin)`.as('version');

/** A group that was deleted between the two reads is left out. */
async function withMembership<Group extends { id: string; version: string }>(
  tx: Queries,
  groups: Group[],
): Promise<(Omit<Group, 'version'> & Membership)[]> {
  const byId = new Map(groups.map(({ id, version }) => [id, byRevision.get(version)]));
  const missing = groups.flatMap(({ id }) => (byId.get(id) ? [] : id));
  const read = tx
    .selectFrom('host_groups')
    .select(['id', VERSION, 'kind', 'agent_ids', 'hostnames', 'systems', 'tags']);
  const rows = missing.length ? await read.where(among('id', missing)).execute() : [];
  for (const { id, version, ...membership } of rows) {
    byId.set(id, membership);
    byRevision.set(version, membership);
  }
  return groups.flatMap(({ version, ...group }) => {
    const membership = byId.get(group.id);
    return membership ? { ...group, ...membership } : [];
  });
}

export async function groupsInOrder(
  tx: Queries,
  organizationId: string,
  which: 'all' | 'shared',
): Promise<Row<'host_groups'>[]> {
  const groups = await tx
    .selectFrom('host_groups')
    .select(['organization_id', 'id', 'name', 'priority', 'revision', 'updated_by', 'updated_at'])
    .select(['shared', 'settings_digest', VERSION])
    .where('organization_id', '=', organizationId)
    .$if(which === 'shared', (query) => query.where('shared', '=', true))
    .orderBy('priority')
    .execute();
  return withSettings(tx, await withMembership(tx, groups));
}
