/** Deleting an organization shuts everyone out at once, and erases nothing until it can no longer be undone. */
import { RESTORE_DAYS } from '@redoubt/shared-contracts/limits';
import type { DeletedOrganization } from '@redoubt/shared-contracts/organizations';
import { sql } from 'kysely';
import { audit, type Actor } from '../../core/audit/audit';
import { deleteAll } from '../../core/database/deletion';
import { among } from '../../core/database/queries';
import { conflict, forbidden, notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, DAY } from '../../core/time';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { lockOrganization } from '../../identity/access/organization-lock';
import type { Scope } from '../../identity/access/scope';
import { administers, authorityOf, clientsOf, refuseOwnPlatform } from './hierarchy';

const RESTORABLE_FOR = RESTORE_DAYS * DAY;

export async function deleteOrganization(
  { database, live, now }: Services,
  access: OrganizationAccess,
  { actor, organization }: Scope,
): Promise<void> {
  const id = organization.entity_id;
  await database.transaction(async (tx) => {
    const row = await lockOrganization(tx, id);
    if (!administers(access, row)) {
      throw forbidden(
        'role_required',
        `Only an admin of its provider or of the platform can delete ${row.name}`,
      );
    }
    refuseOwnPlatform(access, row);
    const clients = (await clientsOf(tx, id)).filter((client) => !client.deleted_at);
    if (clients.length > 0) {
      throw conflict(
        'provider_has_clients',
        `${row.name} still has clients (${clients.length}). Move or delete them first.`,
      );
    }
    await tx
      .updateTable('organizations')
      .set({ deleted_at: now(), deleted_by: actor.name })
      .where('id', '=', id)
      .execute();
    await audit(tx, id, {
      action: 'organization.deleted',
      actor,
      at: now(),
      targetId: id,
      before: { name: row.name },
    });
    await live.retireChannels(tx, [id]);
    live.hint('update', 'organization', id, [id]);
  });
}

/** Those that the caller may restore, latest first. */
export async function listDeleted(
  { database, now }: Services,
  access: OrganizationAccess,
): Promise<DeletedOrganization[]> {
  const { overAll, providers } = authorityOf(access);
  const rows = await database.unscoped
    .selectFrom('organizations as o')
    .leftJoin('organizations as provider', 'provider.id', 'o.managed_by')
    .select([
      'o.id',
      'o.name',
      'o.organization_type',
      'o.deleted_at',
      'o.deleted_by',
      'provider.name as managed_by_name',
    ])
    .where('o.deleted_at', '>', after(now(), -RESTORABLE_FOR))
    .$if(!overAll, (query) => query.where(among('o.managed_by', providers)))
    .orderBy('o.deleted_at', 'desc')
    .$narrowType<{ deleted_at: Date; deleted_by: string }>()
    .execute();
  return rows.map(({ id, deleted_at, ...row }) => ({
    ...row,
    entity_id: id,
    deleted_at: deleted_at.toISOString(),
    erased_at: after(deleted_at, RESTORABLE_FOR).toISOString(),
  }));
}

export async function restoreOrganization(
  services: Services,
  { actor, access }: { actor: Actor; access: OrganizationAccess },
  id: string,
): Promise<void> {
  const { database, live, now } = services;
  await database.transaction(async (tx) => {
    const row = await tx
      .selectFrom('organizations')
      .selectAll()
      .where('id', '=', id)
      .forNoKeyUpdate()
      .executeTakeFirst();
    const restorable = row?.deleted_at && after(row.deleted_at, RESTORABLE_FOR) > now();
    if (!restorable || !administers(access, row)) throw notFound('The deleted organization');
    const provider = row.managed_by ? await lockOrganization(tx, row.managed_by) : null;
    if (provider?.deleted_at)
      throw conflict('provider_deleted', `Restore its provider, ${provider.name}, first.`);
    await tx
      .updateTable('organizations')
      .set({ deleted_at: null, deleted_by: null })
      .where('id', '=', id)
      .execute();
    await audit(tx, id, { action: 'organization.restored', actor, at: now(), targetId: id });
    live.hint('update', 'organization', id, [id]);
  });
}

/** They are large, and do not cascade from their agent, so that removing an agent can never take its alerts. */
const ERASED_FIRST = [
  'damage_tasks',
  'damaged_files',
  'damaged_folders',
  'damage_attacks',
  'recovery_sums',
  'restore_results',
  'findings',
  'lead_up_events',
  'alert_indicators',
  'alert_groups',
  'feed_events',
] as const;

/** Erases what can no longer be restored, except its audit trail. Any process may run this at any time. */
export async function eraseDeleted({ database, now }: Services): Promise<void> {
  const actor = { kind: 'system', id: null, name: 'Retention', address: null } as const;
  const due = await database.unscoped
    .selectFrom('organizations')
    .select('id')
    .where('deleted_at', '<=', after(now(), -RESTORABLE_FOR))
    // Clients go before the provider that they refer to.
    .orderBy('managed_by', (order) => order.nullsLast())
    .execute();
  for (const { id } of due) {
    for (const table of ERASED_FIRST)
      await deleteAll(database.unscoped, table, sql`organization_id = ${id}`);
    await database.transaction(async (tx) => {
      const erased = await tx
        .deleteFrom('organizations')
        .where('id', '=', id)
        .returning('name')
        .executeTakeFirst();
      if (erased)
        await audit(tx, id, {
          action: 'organization.erased',
          actor,
          at: now(),
          targetId: id,
          before: erased,
        });
    });
  }
}
