import type { Assignee } from '@redoubt/shared-contracts/alerts';
import { sql } from 'kysely';
import { asOwner, type Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { limitAllows } from '../../identity/access/limited-staff';
import {
  isProviderOrPlatformStaff,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { fullName } from '../../identity/users/users';

/**
 * Who may be given the organization's alerts: the caller, and its analysts and admins. Those of its
 * provider and of the platform are added for callers who come from there, and are unknown to others.
 */
export async function listAssignees(
  { database }: Services,
  { actor, organization }: Scope,
  access: OrganizationAccess,
): Promise<Assignee[]> {
  const teams = [organization.entity_id];
  if (organization.managed_by && isProviderOrPlatformStaff(access, organization))
    teams.push(organization.managed_by);
  for (const grant of access.grants) {
    if (grant.organization_type === 'superadmin') teams.push(grant.organization_id);
  }
  const members = database.unscoped
    .selectFrom('memberships')
    .select('user_id')
    .where(among('organization_id', teams))
    .where('role', '!=', 'viewer')
    .where(limitAllows('memberships', organization.entity_id));
  const users = await database.unscoped
    .selectFrom('users')
    .select(['id', 'first_name', 'last_name', 'email'])
    .where((eb) => eb('id', 'in', members).or('id', '=', actor.id))
    .execute();
  return users
    .map((user) => ({ entity_id: user.id, name: fullName(user) }))
    .sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

/** In a provider's queue of all its customers, the assignee must be able to work on each alert's. */
export async function refuseBeyondLimit(
  tx: Queries,
  { organization }: Scope,
  assignee: Assignee,
  organizationIds: string[],
): Promise<void> {
  const { rows } = await asOwner(tx, () =>
    sql<{ name: string }>`
      select o.name from organizations o
      join memberships m on m.organization_id = ${organization.entity_id} and m.user_id = ${assignee.entity_id}
      join users u on u.id = m.user_id
      where ${among('o.id', organizationIds)} and not ${limitAllows('m', sql.ref('o.id'))}
        and not u.is_employee and not exists (
          select from memberships other join organizations held on held.id = other.organization_id
          where other.user_id = u.id and other.role <> 'viewer' and held.deleted_at is null
            and (held.id = o.id or held.organization_type = 'superadmin')
        )
      order by o.name limit 1`.execute(tx),
  );
  if (rows[0]) throw badField('user_id', `${assignee.name} does not work for ${rows[0].name}`);
}
