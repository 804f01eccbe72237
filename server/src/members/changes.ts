import type { changeRoleBody, removeMemberBody } from '@redoubt/shared-contracts/members';
import type { Role } from '@redoubt/shared-contracts/organizations';
import type { z } from 'zod';
import type { UserCaller } from '../access/callers';
import { withManaged, type Scope } from '../access/scope';
import { lockUser, type UserRow } from '../accounts/account';
import { audit } from '../audit/audit';
import type { Queries } from '../database/database';
import { among, totalOf } from '../database/queries';
import { conflict, forbidden, notFound } from '../http/refusal';
import { sendNotice } from '../mail/delivery';
import { resetMfa } from '../mfa/reset';
import { lockOrganization } from '../organizations/lock';
import type { Services } from '../services';
import { endSessions } from '../sessions/sessions';
import { withinAuthority } from './authority';
import { deactivateKeys, footprintOf } from './footprint';

interface Target {
  id: string;
  email: string;
  role: Role;
  /** Absent for an invitation. */
  user?: UserRow;
}

/** Holds the organization, so that two admins cannot each remove the other. */
function changeMember(
  { database, live }: Services,
  { organization }: Scope,
  id: string,
  change: (tx: Queries, target: Target) => Promise<void>,
): Promise<void> {
  const organizationId = organization.entity_id;
  return database.transaction(async (tx) => {
    await lockOrganization(tx, organizationId);
    const membership = await tx
      .selectFrom('memberships')
      .select('role')
      .where('organization_id', '=', organizationId)
      .where('user_id', '=', id)
      .executeTakeFirst();
    const user = membership && (await lockUser(tx, id));
    const target = user
      ? { id: user.id, email: user.email, role: membership.role, user }
      : await tx
          .selectFrom('invitations')
          .select(['id', 'email', 'role'])
          .where('organization_id', '=', organizationId)
          .where('id', '=', id)
          .forUpdate()
          .executeTakeFirstOrThrow(() => notFound('The user'));
    await change(tx, target);
    live.hint('update', 'user', organizationId, [target.id]);
  });
}

async function refuseIfLastAdmin(
  tx: Queries,
  { organization }: Scope,
  target: Target,
): Promise<void> {
  if (!target.user || target.role !== 'admin') return;
  const admins = tx
    .selectFrom('memberships')
    .where('organization_id', '=', organization.entity_id)
    .where('role', '=', 'admin');
  if ((await totalOf(admins)).total > 1) return;
  throw conflict(
    'last_admin',
    `${target.email} is the last admin of ${organization.name}. Make someone else an admin first.`,
  );
}

export function changeRole(
  services: Services,
  scope: Scope,
  { user_id, role }: z.output<typeof changeRoleBody>,
): Promise<void> {
  const organization_id = scope.organization.entity_id;
  return changeMember(services, scope, user_id, async (tx, target) => {
    if (target.role === role) return;
    await refuseIfLastAdmin(tx, scope, target);
    const update = target.user
      ? tx
          .updateTable('memberships')
          .set({ role })
          .where((eb) => eb.and({ organization_id, user_id }))
      : tx.updateTable('invitations').set({ role }).where('id', '=', user_id);
    await update.execute();
    await audit(tx, organization_id, {
      action: target.user ? 'membership.changed' : 'invitation.changed',
      actor: scope.actor,
      at: services.now(),
      targetId: user_id,
      before: { email: target.email, role: target.role },
      after: { email: target.email, role },
    });
  });
}

/** What came through those organizations' identity providers ends with the memberships. */
export async function endMemberships(
  services: Services,
  tx: Queries,
  { actor }: Scope,
  { id, email }: Target,
  organizationIds: string[],
): Promise<void> {
  const providers = tx
    .selectFrom('identity_providers')
    .select('id')
    .where(among('organization_id', organizationIds));
  await endSessions(services, tx, (eb) =>
    eb('user_id', '=', id).and('identity_provider_id', 'in', providers),
  );
  await tx
    .deleteFrom('identities')
    .where('user_id', '=', id)
    .where('identity_provider_id', 'in', providers)
    .execute();
  const ended = await tx
    .deleteFrom('memberships')
    .where('user_id', '=', id)
    .where(among('organization_id', organizationIds))
    .returningAll()
    .execute();
  for (const { organization_id, role } of ended) {
    await audit(tx, organization_id, {
      action: 'membership.removed',
      actor,
      at: services.now(),
      targetId: id,
      before: { email, role },
    });
    services.live.hint('update', 'user', organization_id, [id]);
  }
}

export async function withdrawInvitations(
  { live, now }: Services,
  tx: Queries,
  { actor, organizationIds }: Scope,
  email: string,
): Promise<void> {
  const withdrawn = await tx
    .deleteFrom('invitations')
    .where('email', '=', email)
    .where(among('organization_id', organizationIds))
    .returningAll()
    .execute();
  for (const { id, organization_id, role } of withdrawn) {
    await audit(tx, organization_id, {
      action: 'invitation.withdrawn',
      actor,
      at: now(),
      targetId: id,
      before: { email, role },
    });
    live.hint('update', 'user', organization_id, [id]);
  }
}

export function removeMember(
  services: Services,
  scope: Scope,
  { user_id, revoke_footprint }: z.output<typeof removeMemberBody>,
): Promise<void> {
  return changeMember(services, scope, user_id, async (tx, target) => {
    if (!target.user) return withdrawInvitations(services, tx, scope, target.email);
    await refuseIfLastAdmin(tx, scope, target);
    const wide = { ...scope, organizationIds: await withManaged(tx, scope.organization) };
    const cleared = revoke_footprint ? wide : scope;
    if (revoke_footprint) {
      await deactivateKeys(services, tx, wide, await footprintOf(services, tx, wide, user_id));
    }
    await withdrawInvitations(services, tx, cleared, target.email);
    await endMemberships(services, tx, scope, target, cleared.organizationIds);
    await services.live.retireChannels(tx, wide.organizationIds);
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
    await sendNotice(services, tx, user, 'mfa_reset');
  });
}
