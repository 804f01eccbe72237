/** Everyone who can reach an organization, and through what. */
import type { Role } from '@redoubt/shared-contracts/organizations';
import { sql, type RawBuilder } from 'kysely';
import { audit } from '../../core/audit/audit';
import { among } from '../../core/database/queries';
import type { Cell } from '../../core/exports/csv';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import { limitAllows } from '../../identity/access/limited-staff';
import { atLeast } from '../../identity/access/organization-access';
import type { Scope } from '../../identity/access/scope';
import { fullName } from '../../identity/users/users';

const HEADER = ['Name', 'Email', 'Role', 'Access through', 'MFA', 'Last sign-in (UTC)'];
const AS_EMPLOYEE = { role: 'analyst', name: 'Employee flag', customers: null } as const;

/** Only in the provider's own export, since a customer must not learn of the others. */
const limitIn = (organizationId: string): RawBuilder<string | null> => sql`(
  case when customers is not null and o.id = ${organizationId} then coalesce(
    (select string_agg(name, ', ' order by name) from organizations customer
      where customer.id::text = any(customers) and customer.deleted_at is null),
    'no customer'
  ) end)`;

export function accessRows(
  { database, now }: Services,
  { actor, organization }: Scope,
): Promise<Cell[][]> {
  const { entity_id, managed_by } = organization;
  // Without a scope, because most of the people are members of other organizations.
  return database.transaction(async (tx) => {
    const memberships = await tx
      .selectFrom('memberships')
      .innerJoin('organizations as o', 'o.id', 'organization_id')
      .select(['user_id', 'role', 'o.name'])
      .select(limitIn(entity_id).as('customers'))
      .where((eb) =>
        eb.or([
          among('o.id', [entity_id, managed_by ?? entity_id]),
          eb('o.organization_type', '=', 'superadmin'),
        ]),
      )
      .where(limitAllows('memberships', entity_id))
      .where('o.deleted_at', 'is', null)
      .orderBy('serial')
      .execute();
    const users = await tx
      .selectFrom('users')
      .selectAll()
      .where((eb) =>
        eb.or([
          among(
            'id',
            memberships.map(({ user_id }) => user_id),
          ),
          eb('is_employee', '=', true),
        ]),
      )
      .orderBy('email')
      .execute();
    await audit(tx, entity_id, {
      action: 'organization.access_exported',
      actor,
      at: now(),
      targetId: entity_id,
    });

    const rows = users.map((user) => {
      const ways = [
        ...memberships.filter(({ user_id }) => user_id === user.id),
        ...(user.is_employee ? [AS_EMPLOYEE] : []),
      ];
      const role = ways.reduce<Role>(
        (highest, way) => (atLeast(way.role, highest) ? way.role : highest),
        'viewer',
      );
      const through = ways
        .map(
          ({ name, role, customers }) =>
            `${name} (${role}${customers ? `, limited to ${customers}` : ''})`,
        )
        .join('; ');
      return [
        fullName(user),
        user.email,
        role,
        through,
        user.mfa_secret ? 'on' : 'off',
        isoOrNull(user.last_sign_in_at),
      ];
    });
    return [HEADER, ...rows];
  });
}
