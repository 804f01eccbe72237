import type { Member } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { contentRevision } from '../../core/audit/edit-conflict';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import type { KeyCaller, UserCaller } from '../../identity/access/callers';
import { withinLimit, withManaged, type Scope } from '../../identity/access/scope';
import { fullName } from '../../identity/users/users';
import { shownLimit, type CustomerLimit } from '../organizations/customer-limit';
import { withinAuthority } from './authority';
import { mailOf } from './invitation-mail';

export type InvitationRow = Row<'invitations'>;

const byName = new Intl.Collator('en', { numeric: true });

export function memberRevision(role: Role, customers: CustomerLimit): number {
  return customers ? contentRevision(role, customers) : contentRevision(role);
}

/** `reached` has the provider's present customers that the caller may know of. */
function presentAccess(
  held: Pick<Member, 'role' | 'customers'>,
  reached: ReadonlySet<string>,
): Pick<Member, 'role' | 'customers' | 'revision'> {
  const customers = shownLimit(held.customers, reached);
  return { role: held.role, customers, revision: memberRevision(held.role, customers) };
}

export function presentInvitation(
  invitation: InvitationRow,
  reached: ReadonlySet<string>,
  now: Date,
): Member {
  const { id, organization_id, first_name, last_name, email } = invitation;
  return {
    entity_id: id,
    organization_id,
    first_name,
    last_name,
    email,
    ...presentAccess(invitation, reached),
    status: invitation.expires_at > now ? 'invited' : 'expired',
    email_verified: false,
    mfa_enabled: false,
    last_sign_in: null,
    can_reset_mfa: false,
    mail: mailOf(invitation, now),
  };
}

/** Members and invitations together, by name. */
export async function listMembers(
  { config, database, now }: Services,
  scope: Scope,
  caller: UserCaller | KeyCaller,
): Promise<Member[]> {
  const organization_id = scope.organization.entity_id;
  const { memberships, invitations } = await database.scoped(scope.organizationIds, async (tx) => ({
    memberships: await tx
      .selectFrom('memberships')
      .selectAll()
      .where('organization_id', '=', organization_id)
      .execute(),
    invitations: await tx
      .selectFrom('invitations')
      .selectAll()
      .where('organization_id', '=', organization_id)
      .execute(),
  }));
  const held = new Map(memberships.map((membership) => [membership.user_id, membership]));
  const reached = new Set(
    withinLimit(scope, await withManaged(database.unscoped, scope.organization)),
  );
  const users = await database.unscoped
    .selectFrom('users')
    .selectAll()
    .where(among('id', [...held.keys()]))
    .execute();
  const resettable =
    caller.kind === 'user'
      ? await withinAuthority(config, database.unscoped, caller, users)
      : new Set();

  const members = users.map((user): Member => ({
    entity_id: user.id,
    organization_id,
    first_name: user.first_name,
    last_name: user.last_name,
    email: user.email,
    ...presentAccess(held.get(user.id) as Row<'memberships'>, reached),
    status: 'active',
    email_verified: user.email_verified,
    mfa_enabled: !!user.mfa_secret,
    last_sign_in: isoOrNull(user.last_sign_in_at),
    can_reset_mfa: resettable.has(user.id),
  }));
  return [
    ...members,
    ...invitations.map((invitation) => presentInvitation(invitation, reached, now())),
  ].sort((one, other) => byName.compare(fullName(one), fullName(other)));
}
