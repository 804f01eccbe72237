import type { changeRoleBody, removeMemberBody } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import { requireUnchanged } from '../../core/audit/edit-conflict';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import { badField, conflict, forbidden, notFound } from '../../core/http/api-error';
import { sendNotice } from '../../core/mail/delivery';
import type { Services } from '../../core/services';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import type { UserCaller } from '../../identity/access/callers';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { lockOrganization } from '../../identity/access/organization-lock';
import { withManaged, type Scope } from '../../identity/access/scope';
import { resetMfa } from '../../identity/mfa/reset';
import { announceUser } from '../../identity/users/announce';
import { lockUser, type UserRow } from '../../identity/users/users';
import { endMembership, withdrawInvitation } from '../footprint/endings';
import { findLeftovers, revokeLeftovers } from '../footprint/footprint';
import { searchForMember } from '../footprint/of-member';
import { readLimit, shownLimit, type CustomerLimit } from '../organizations/customer-limit';
import { administers } from '../organizations/hierarchy';
import { withinAuthority } from './authority';
import { memberRevision } from './list';

interface Target {
  id: string;
  email: string;
  role: Role;
  customers: CustomerLimit;
  /** Absent for an invitation. */
  user?: UserRow;
}

/** Holds the organization, so that two admins cannot each remove the other. */
function changeMember(
  { database, live }: Services,
  scope: Scope,
  id: string,
  change: (tx: Queries, target: Target) => Promise<void>,
): Promise<void> {
  const organizationId = scope.organization.entity_id;
  return database.transaction(async (tx) => {
    await lockAdminRights(tx, scope, 'revoke');
    await lockOrganization(tx, organizationId);
    const membership = await tx
      .selectFrom('memberships')
      .select(['role', 'customers'])
      .where('organization_id', '=', organizationId)
      .where('user_id', '=', id)
      .executeTakeFirst();
    const user = membership && (await lockUser(tx, id));
    const target = user
      ? { id: user.id, email: user.email, ...membership, user }
      : await tx
          .selectFrom('invitations')
          .select(['id', 'email', 'role', 'customers'])
          .where('organization_id', '=', organizationId)
          .where('id', '=', id)
          .forUpdate()
          .executeTakeFirstOrThrow(() => notFound('The user'));
    await change(tx, target);
    live.hint('update', 'user', organizationId, [target.id]);
  });
}

/** Call it after the change. A managed client needs no admin of its own while its provider runs it. */
async function requireAdminLeft(
  tx: Queries,
  { organization }: Scope,
  access: OrganizationAccess,
  target: Target,
): Promise<void> {
  if (!target.user || target.role !== 'admin') return;
  if (organization.managed_by && administers(access, organization)) return;
  const admins = tx
    .selectFrom('memberships')
    .where('organization_id', '=', organization.entity_id)
    .where('role', '=', 'admin');
  if ((await totalOf(admins)).total > 0) return;
  throw conflict(
    'last_admin',
    `${target.email} is the last admin of ${organization.name}. Make someone else an admin first.`,
  );
}

/** Changes the role, the limit to customers, or both. What is left out stays as it is. */
export function changeRole(
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  { user_id, revision, ...wanted }: z.output<typeof changeRoleBody>,
): Promise<void> {
  const organization_id = scope.organization.entity_id;
  return changeMember(services, scope, user_id, async (tx, target) => {
    const role = wanted.role ?? target.role;
    if (role === 'admin' && target.customers && wanted.customers === undefined) {
      throw badField(
        'customers',
        `${target.email} is limited to chosen customers, and an admin reaches all. Send null to lift the limit`,
      );
    }
    const had = target.customers;
    const limit =
      wanted.customers === undefined ? had : await readLimit(tx, scope, role, wanted.customers);
    const keepsLimit = limit?.join() === had?.join();
    if (target.role === role && keepsLimit) return;

    const managed = await withManaged(tx, scope.organization);
    const subject = { organizationId: organization_id, id: target.id, name: target.email };
    const current = memberRevision(target.role, shownLimit(had, new Set(managed)));
    await requireUnchanged(tx, { ...subject, revision: current }, revision);
    if (target.user && !keepsLimit) {
      const lost = (had ?? managed).filter((id) => limit && !limit.includes(id));
      // Before the change, since a limited member's channel is found through the membership.
      await services.live.retireChannels(tx, [organization_id, ...lost]);
    }
    const changes = { role, customers: limit };
    const update = target.user
      ? tx
          .updateTable('memberships')
          .set(changes)
          .where((eb) => eb.and({ organization_id, user_id }))
      : tx.updateTable('invitations').set(changes).where('id', '=', user_id);
    await update.execute();
    await requireAdminLeft(tx, scope, access, target);
    await audit(tx, organization_id, {
      action: target.user ? 'membership.changed' : 'invitation.changed',
      actor: scope.actor,
      at: services.now(),
      targetId: user_id,
      before: { email: target.email, role: target.role, ...(!keepsLimit && { customers: had }) },
      after: { email: target.email, role, ...(!keepsLimit && { customers: limit }) },
    });
  });
}

export function removeMember(
  services: Services,
  scope: Scope,
  access: OrganizationAccess,
  { user_id, revoke_footprint, footprint_choices }: z.output<typeof removeMemberBody>,
): Promise<void> {
  const { actor, organization } = scope;
  return changeMember(services, scope, user_id, async (tx, target) => {
    if (!target.user) return withdrawInvitation(services, tx, actor, target.id);
    const search = await searchForMember(services, tx, scope, target.user);
    // First, since a limited member's channel is found through the membership.
    await services.live.retireChannels(tx, [organization.entity_id]);
    if (revoke_footprint || footprint_choices)
      await revokeLeftovers(await findLeftovers(search), footprint_choices);
    const own = await tx
      .selectFrom('invitations')
      .select('id')
      .where((eb) => eb.and({ organization_id: organization.entity_id, email: target.email }))
      .executeTakeFirst();
    if (own) await withdrawInvitation(services, tx, actor, own.id);
    await endMembership(services, tx, actor, organization.entity_id, target.id);
    await requireAdminLeft(tx, scope, access, target);
    const managed = search.organizationIds.filter((id) => id !== organization.entity_id);
    await services.live.retireChannels(tx, managed);
  });
}

export function resetMemberMfa(
  services: Services,
  scope: Scope,
  caller: UserCaller,
  userId: string,
): Promise<void> {
  return changeMember(services, scope, userId, async (tx, { user }) => {
    if (!user) throw notFound('The user');
    if (!(await withinAuthority(services.config, tx, caller, [user])).size) {
      throw forbidden(
        'reset_forbidden',
        user.id === caller.account.id
          ? 'Another admin must reset your multi-factor authentication'
          : 'This account reaches further than you do. Ask an admin of the platform.',
      );
    }
    await resetMfa(services, tx, scope.actor, user);
    await announceUser(services, tx, user.id);
    await sendNotice(services, tx, user, 'mfa_reset');
  });
}
