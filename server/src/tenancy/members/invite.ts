import { randomUUID } from 'node:crypto';
import type { inviteBody, Member } from '@redoubt/shared-contracts/members';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import { brandOfOrganization } from '../../core/brands/find-brand';
import type { Queries } from '../../core/database/database';
import { badField, notFound, type ApiError } from '../../core/http/api-error';
import { brandedLink } from '../../core/mail/brand';
import { sendMail } from '../../core/mail/delivery';
import { digest, newToken } from '../../core/secrets/tokens';
import type { Services } from '../../core/services';
import { after } from '../../core/time';
import { lockAdminRights } from '../../identity/access/admin-rights-lock';
import { withManaged, type Scope } from '../../identity/access/scope';
import { LINKS, linkTo } from '../../identity/account-links/links';
import { countAttempt } from '../../identity/credentials/attempts';
import { findByAddress } from '../../identity/users/users';
import { formerLimit, readLimit } from '../organizations/customer-limit';
import { presentInvitation, type InvitationRow } from './list';

type Links = Pick<
  InvitationRow,
  | 'mailed_hash'
  | 'copied_hash'
  | 'expires_at'
  | 'invited_by_id'
  | `mail_${'status' | 'attempts' | 'error'}`
>;

export const alreadyMember = (email: string): string => `${email} is already a member`;
export const alreadyInvited = (email: string): string =>
  `${email} is already invited. You can resend the invitation.`;

/** Stores new links through `store`, which ends any earlier ones, and mails one of them. */
async function sendInvitation(
  services: Services,
  scope: Scope,
  action: 'invitation.sent' | 'invitation.resent',
  email: string,
  store: (tx: Queries, links: Links) => Promise<InvitationRow>,
): Promise<Member> {
  const { config, database, live, now } = services;
  const { actor, organization } = scope;
  await countAttempt(services, { secret: 'invitation', email, address: actor.address });
  const { lifetime, lasts } = LINKS.invitation;
  const mailed = newToken('oneTime');
  // The admin sees this one, so it must not be the one that proves the address.
  // A key gets none: with it, its holder could make themselves an account.
  const copied = config.mail.smtpUrl || actor.kind === 'key' ? null : newToken('oneTime');

  return database.transaction(async (tx) => {
    await lockAdminRights(tx, scope);
    const invitation = await store(tx, {
      mailed_hash: digest(mailed),
      copied_hash: copied && digest(copied),
      expires_at: after(now(), lifetime),
      invited_by_id: actor.id,
      mail_status: 'queued',
      mail_attempts: 0,
      mail_error: null,
    });
    const { id, organization_id, role, customers } = invitation;
    const link = linkTo(config, 'invitation', mailed, id);
    await sendMail(services, tx, {
      to: email,
      organizationId: organization_id,
      letter: {
        kind: 'invitation',
        organization: organization.name,
        inviter: actor.name,
        role,
        link,
        lasts,
      },
    });
    await audit(tx, organization_id, {
      action,
      actor,
      at: now(),
      targetId: id,
      after: { email, role, ...(customers && { customers }) },
    });
    live.hint(action === 'invitation.sent' ? 'create' : 'update', 'user', organization_id, [id]);

    const member = presentInvitation(
      invitation,
      new Set(await withManaged(tx, organization)),
      now(),
    );
    if (!copied || (await findByAddress(tx, email))) return member;
    const brand = await brandOfOrganization(tx, organization_id);
    return {
      ...member,
      invitation_link: brandedLink(linkTo(config, 'invitation', copied, id), brand),
    };
  });
}

export function invite(
  services: Services,
  scope: Scope,
  person: z.output<typeof inviteBody>,
): Promise<Member> {
  const organization_id = scope.organization.entity_id;
  return sendInvitation(services, scope, 'invitation.sent', person.email, async (tx, links) => {
    const member = await tx
      .selectFrom('memberships')
      .innerJoin('users', 'users.id', 'memberships.user_id')
      .select('role')
      .where('organization_id', '=', organization_id)
      .where('email', '=', person.email)
      .executeTakeFirst();
    if (member) throw badField('email', alreadyMember(person.email));
    const customers =
      person.customers === undefined && person.role !== 'admin'
        ? await formerLimit(tx, scope.organization, person.email)
        : await readLimit(tx, scope, person.role, person.customers ?? null);
    const invitation = await tx
      .insertInto('invitations')
      .values({
        ...person,
        ...links,
        customers,
        id: randomUUID(),
        organization_id,
        created_at: services.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst();
    if (invitation) return invitation;
    throw badField('email', alreadyInvited(person.email));
  });
}

export async function resendInvitation(
  services: Services,
  scope: Scope,
  id: string,
): Promise<Member> {
  const key = { organization_id: scope.organization.entity_id, id };
  const missing = (): ApiError => notFound('The invitation');
  const { email } = await services.database.unscoped
    .selectFrom('invitations')
    .select('email')
    .where((eb) => eb.and(key))
    .executeTakeFirstOrThrow(missing);
  return sendInvitation(services, scope, 'invitation.resent', email, (tx, links) =>
    tx
      .updateTable('invitations')
      .set(links)
      .where((eb) => eb.and(key))
      .returningAll()
      .executeTakeFirstOrThrow(missing),
  );
}
