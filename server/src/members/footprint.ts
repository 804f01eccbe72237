import type { Footprint } from '@redoubt/shared-contracts/members';
import { withManaged, type Scope } from '../access/scope';
import { audit } from '../audit/audit';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import { notFound } from '../http/refusal';
import type { Services } from '../services';

export async function footprintOf(
  { now }: Services,
  tx: Queries,
  { organization, organizationIds }: Scope,
  userId: string,
): Promise<Footprint> {
  const held = await tx
    .selectFrom('memberships')
    .innerJoin('organizations as o', 'o.id', 'memberships.organization_id')
    .select(['organization_id', 'o.name as organization_name', 'role'])
    .where('user_id', '=', userId)
    .where(among('organization_id', organizationIds))
    .orderBy('o.name')
    .execute();
  const memberships = held.filter(
    ({ organization_id }) => organization_id !== organization.entity_id,
  );
  if (memberships.length === held.length) throw notFound('The user');

  const api_keys = await tx
    .selectFrom('api_keys')
    .innerJoin('organizations as o', 'o.id', 'api_keys.organization_id')
    .select(['api_keys.id as entity_id', 'o.name as organization_name', 'label'])
    .where('created_by_id', '=', userId)
    .where(among('organization_id', organizationIds))
    .where('status', '=', 'active')
    .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now()))
    .orderBy('o.name')
    .orderBy('label')
    .execute();
  return { memberships, api_keys };
}

export async function readFootprint(
  services: Services,
  scope: Scope,
  userId: string,
): Promise<Footprint> {
  const organizationIds = await withManaged(services.database.unscoped, scope.organization);
  return services.database.scoped(organizationIds, (tx) =>
    footprintOf(services, tx, { ...scope, organizationIds }, userId),
  );
}

/** With their children. They stay listed, so that an admin can see what stopped working. */
export async function deactivateKeys(
  { live, now }: Services,
  tx: Queries,
  { actor, organizationIds }: Scope,
  { api_keys }: { api_keys: { entity_id: string }[] },
): Promise<void> {
  const ids = api_keys.map((key) => key.entity_id);
  const ended = await tx
    .updateTable('api_keys')
    .set({ status: 'inactive' })
    .where(among('organization_id', organizationIds))
    .where((eb) => eb.or([among('id', ids), among('parent_id', ids)]))
    .where('status', '=', 'active')
    .returning(['id', 'organization_id', 'label'])
    .execute();
  for (const { id, organization_id, label } of ended) {
    await audit(tx, organization_id, {
      action: 'api_key.updated',
      actor,
      at: now(),
      targetId: id,
      before: { label, status: 'active' },
      after: { label, status: 'inactive' },
    });
    live.hint('update', 'api_key', organization_id, [id]);
  }
}
