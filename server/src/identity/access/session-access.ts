import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import type { OrganizationAccess } from './organization-access';

/** What a user's memberships mean for one session. */
export interface SessionAccess {
  access: OrganizationAccess;
  /** The direct memberships that the session may know of, oldest first. */
  memberOf: string[];
  /** It came through a customer's identity provider, so it has no rights on the platform. */
  isConfined: boolean;
  /** An employee, or a member of a superadmin organization. */
  isPlatformStaff: boolean;
  mfaByMembership: boolean;
}

export async function sessionAccessOf(
  db: Queries,
  user: Row<'users'>,
  ssoOrganizationId: string | null,
): Promise<SessionAccess> {
  const all = await db
    .selectFrom('memberships as m')
    .innerJoin('organizations as o', 'o.id', 'm.organization_id')
    .leftJoin('identity_providers as sso', 'sso.organization_id', 'o.id')
    .select(['m.organization_id', 'm.role', 'm.customers', 'o.organization_type', 'o.managed_by'])
    .select(['o.require_mfa', 'sso.required as require_sso'])
    .where('m.user_id', '=', user.id)
    .where('o.deleted_at', 'is', null)
    .orderBy('m.serial')
    .execute();
  type Membership = (typeof all)[number];

  const isPlatform = (held: Membership): boolean => held.organization_type === 'superadmin';
  const isWithin = (held: Membership, id: string): boolean =>
    held.organization_id === id || held.managed_by === id;

  const entrance = all.find((held) => held.organization_id === ssoOrganizationId);
  const isConfined = !!ssoOrganizationId && !(entrance && isPlatform(entrance));
  const known = isConfined
    ? all.filter((held) => entrance && isWithin(held, entrance.organization_id))
    : all;

  // A provider's requirement also covers the memberships that its staff hold in its clients.
  const unmet = all.filter((held) => held.require_sso && held !== entrance);
  const isWithheld = (held: Membership): boolean =>
    unmet.some(({ organization_id }) => isWithin(held, organization_id));
  const everywhere = user.is_employee && !isConfined ? 'analyst' : undefined;
  const isShutOut = unmet.some(isPlatform);

  return {
    access: {
      grants: known.filter((held) => !isWithheld(held)),
      everywhere: isShutOut ? undefined : everywhere,
      withheld: { grants: known.filter(isWithheld) },
      lacksMfa: !user.mfa_secret,
    },
    memberOf: known.map((held) => held.organization_id),
    isConfined,
    isPlatformStaff: user.is_employee || all.some(isPlatform),
    mfaByMembership: all.some((held) => held.require_mfa),
  };
}
