import type { LinkParameters } from '@redoubt/shared-contracts/account-links';
import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import type { acceptInvitationBody, Invitation } from '@redoubt/shared-contracts/members';
import type { z } from 'zod';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { badField } from '../../core/http/api-error';
import { hashPassword } from '../../core/secrets/passwords';
import { digest } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { isAdminOf } from '../access/admin-rights-lock';
import type { Visitor } from '../access/callers';
import { guardLink, linkExpired, uidbOf } from '../account-links/links';
import { hasUnprovedPassword, proveAddress } from '../credentials/prove-address';
import { findProvider, presentSsoProvider } from '../identities/sso-provider';
import { answerFor, beginSignIn } from '../sessions/sign-in';
import { addMembership, createUser } from '../users/create-user';
import {
  actorFor,
  findByAddress,
  fullName,
  lockAddress,
  updateUser,
  type UserRow,
} from '../users/users';

interface OpenedInvitation extends Row<'invitations'> {
  organization_name: string;
  /** Otherwise the link is the one that the admin copied, which proves nothing. */
  wasMailed: boolean;
  needsPassword: boolean;
  discardsPassword: boolean;
}

type Details = Partial<Pick<UserRow, 'first_name' | 'last_name' | 'password_hash'>>;

export function findInvitation(
  services: Services,
  link: LinkParameters,
  visitor: Visitor,
): Promise<OpenedInvitation> {
  const db = services.database.unscoped;
  const hash = digest(link.token);
  return guardLink(services, link, visitor, async () => {
    const invitation = await db
      .selectFrom('invitations')
      .innerJoin('organizations', 'organizations.id', 'invitations.organization_id')
      .selectAll('invitations')
      .select('organizations.name as organization_name')
      .where((eb) => eb.or({ mailed_hash: hash, copied_hash: hash }))
      .where('expires_at', '>', services.now())
      .where('deleted_at', 'is', null)
      .executeTakeFirst();
    if (!invitation || uidbOf(invitation.id) !== link.uidb) return undefined;
    const wasMailed = invitation.mailed_hash === hash;
    const user = await findByAddress(db, invitation.email);
    if (user && !wasMailed) return undefined;
    // Whoever copied the link can use it, so it is worth no more than their own rights are now.
    const { invited_by_id: sender, organization_id } = invitation;
    if (!wasMailed && sender && !(await isAdminOf(db, sender, organization_id))) return undefined;
    return {
      ...invitation,
      wasMailed,
      needsPassword: !user?.email_verified,
      discardsPassword: hasUnprovedPassword(user),
    };
  });
}

export async function previewInvitation(
  services: Services,
  link: LinkParameters,
  visitor: Visitor,
): Promise<Invitation> {
  const invitation = await findInvitation(services, link, visitor);
  const { organization_id, organization_name, email, first_name, last_name, role } = invitation;
  const provider = await findProvider(
    services.database.unscoped,
    'organization_id',
    organization_id,
  );
  return {
    organization_name,
    email,
    first_name,
    last_name,
    role,
    needs_password: invitation.needsPassword,
    discards_password: invitation.discardsPassword,
    sso: provider && invitation.wasMailed ? presentSsoProvider(provider) : null,
    sso_required: provider?.required ?? false,
  };
}

/** Uses the invitation up, and gives the member, locked. A verified account keeps its own details. */
export async function takeUpInvitation(
  services: Services,
  tx: Queries,
  { id, email, mailed_hash, wasMailed }: OpenedInvitation,
  details: Details,
  visitor: Visitor,
): Promise<UserRow> {
  const { live, now } = services;
  let user = await lockAddress(tx, email);
  const invitation = await tx
    .deleteFrom('invitations')
    .where('id', '=', id)
    .where('mailed_hash', '=', mailed_hash)
    .returningAll()
    .executeTakeFirst();
  if (!invitation || (user && !wasMailed)) throw linkExpired();

  const { organization_id: organizationId, role, invited_by_id: invitedById } = invitation;
  const membership = { organizationId, role, invitedById, customers: invitation.customers };
  const person = {
    email,
    first_name: details.first_name ?? invitation.first_name,
    last_name: details.last_name ?? invitation.last_name,
    password_hash: details.password_hash ?? null,
  };
  if (user) {
    if (!user.email_verified) {
      await proveAddress(services, tx, user, visitor, person.password_hash);
      user = await updateUser(tx, user.id, person);
    }
    const by = { actor: actorFor(user, visitor.address), at: now() };
    await addMembership(tx, by, user, membership);
  } else {
    const actor: Actor = {
      kind: 'anonymous',
      id: null,
      name: fullName(person),
      address: visitor.address,
    };
    const memberships = [membership];
    user = await createUser(
      tx,
      { actor, at: now() },
      { ...person, email_verified: wasMailed, memberships },
    );
  }
  live.hint('update', 'user', organizationId, [id, user.id]);
  return user;
}

export async function acceptInvitation(
  services: Services,
  { token, uidb, password, ...names }: z.output<typeof acceptInvitationBody>,
  visitor: Visitor,
): Promise<LoginAnswer> {
  const invitation = await findInvitation(services, { token, uidb }, visitor);
  if (invitation.needsPassword && !password) throw badField('password', 'Choose a password');
  const details = { ...names, password_hash: password ? await hashPassword(password) : null };
  const signIn = await services.database.transaction(async (tx) => {
    const user = await takeUpInvitation(services, tx, invitation, details, visitor);
    return beginSignIn(services, tx, user, { method: 'invitation' }, visitor);
  });
  return answerFor(services, signIn);
}
