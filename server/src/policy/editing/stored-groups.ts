/** The groups' settings can be 60 MB together, and their lists 8 MB, so each is read only when it has changed. */
import type { Membership } from '@redoubt/detection/policies';
import type { Settings } from '@redoubt/shared-contracts/settings';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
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

/** This transaction's own edit may be rolled back, and its revision then be used again. */
const IS_COMMITTED = sql<boolean>`xmin is distinct from pg_current_xact_id_if_assigned()::xid`;

/** A group that was deleted between the two reads is left out. */
async function withMembership<Group extends { id: string; revision: number }>(
  tx: Queries,
  groups: Group[],
): Promise<(Group & Membership)[]> {
  const byId = new Map(groups.map(({ id, revision }) => [id, byRevision.get(`${id} ${revision}`)]));
  const missing = groups.flatMap(({ id }) => (byId.get(id) ? [] : id));
  const read = tx
    .selectFrom('host_groups')
    .select(['id', 'revision', 'kind', 'agent_ids', 'hostnames', 'systems', 'tags'])
    .select(IS_COMMITTED.as('is_committed'));
  const rows = missing.length ? await read.where(among('id', missing)).execute() : [];
  for (const { id, revision, is_committed, ...membership } of rows) {
    byId.set(id, membership);
    if (is_committed) byRevision.set(`${id} ${revision}`, membership);
  }
  return groups.flatMap((group) => {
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
    .select(['shared', 'settings_digest'])
    .where('organization_id', '=', organizationId)
    .$if(which === 'shared', (query) => query.where('shared', '=', true))
    .orderBy('priority')
    .execute();
  return withSettings(tx, await withMembership(tx, groups));
}
