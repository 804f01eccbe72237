import type { Footprint } from '@redoubt/shared-contracts/members';
import type { Queries } from '../../core/database/database';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { limitAllows } from '../../identity/access/limited-staff';
import type { Scope } from '../../identity/access/scope';
import type { UserRow } from '../../identity/users/users';
import { holdsPlatformRights, isOtherwiseOnPlatform } from '../platform/staff';
import { membershipsBy, usableKeys } from './access';
import { findLeftovers, presentLeftovers } from './footprint';
import type { Search } from './leftover';

/** The organization and all that it manages. The deleted ones too, since they can be restored. */
export async function organizationsUnder(
  tx: Queries,
  { entity_id, organization_type }: Pick<Scope['organization'], 'entity_id' | 'organization_type'>,
): Promise<string[]> {
  const organizations = await tx
    .selectFrom('organizations')
    .select('id')
    .$if(organization_type !== 'superadmin', (query) =>
      query.where((eb) => eb('id', '=', entity_id).or('managed_by', '=', entity_id)),
    )
    .execute();
  return organizations.map(({ id }) => id);
}

export async function searchForMember(
  services: Services,
  tx: Queries,
  { actor, organization }: Scope,
  user: UserRow,
): Promise<Search> {
  return {
    services,
    tx,
    actor,
    leaving: organization.entity_id,
    organizationIds: await organizationsUnder(tx, organization),
    userIds: [user.id],
    addresses: [user.email],
  };
}

/** The name of what still lets the user in once their own membership has gone. */
async function remainingAccess(
  tx: Queries,
  { organization }: Scope,
  user: UserRow,
): Promise<string | null> {
  const above = await tx
    .selectFrom('memberships')
    .innerJoin('organizations as o', 'o.id', 'organization_id')
    .select('o.name')
    .where('user_id', '=', user.id)
    .where('o.id', '<>', organization.entity_id)
    .where('o.deleted_at', 'is', null)
    .where(limitAllows('memberships', organization.entity_id))
    .where((eb) =>
      eb('o.id', '=', organization.managed_by).or('organization_type', '=', 'superadmin'),
    )
    .executeTakeFirst();
  const staysEmployee = user.is_employee && organization.organization_type !== 'superadmin';
  return above?.name ?? (staysEmployee ? 'the employee flag' : null);
}

export function readFootprint(
  services: Services,
  scope: Scope,
  userId: string,
): Promise<Footprint> {
  const { entity_id, organization_type } = scope.organization;
  return services.database.transaction(async (tx) => {
    const user = await tx
      .selectFrom('users')
      .innerJoin('memberships', 'user_id', 'users.id')
      .selectAll('users')
      .where((eb) => eb.and({ organization_id: entity_id, user_id: userId }))
      .executeTakeFirstOrThrow(() => notFound('The user'));
    const search = await searchForMember(services, tx, scope, user);
    const items = await presentLeftovers(search, await findLeftovers(search));
    const names = new Map(items.map((item) => [item.organization_id, item.organization_name]));
    const nameOf = (id: string): string => names.get(id) ?? '';
    const byOrganization = <Item extends { organization_name: string }>(list: Item[]): Item[] =>
      list.sort((one, other) => one.organization_name.localeCompare(other.organization_name));

    return {
      items,
      keeps_access_through: await remainingAccess(tx, scope, user),
      ends_platform_rights:
        organization_type === 'superadmin' &&
        holdsPlatformRights(services.config, user) &&
        !(await isOtherwiseOnPlatform(tx, user.id, entity_id)),
      memberships: byOrganization(
        (await membershipsBy(search, 'user_id'))
          .filter(({ organization_id }) => organization_id !== entity_id)
          .map(({ organization_id, role }) => ({
            organization_id,
            organization_name: nameOf(organization_id),
            role,
          })),
      ),
      api_keys: byOrganization(
        (await usableKeys(search)).map(({ id, organization_id, label }) => ({
          entity_id: id,
          organization_name: nameOf(organization_id),
          label,
        })),
      ),
    };
  });
}
