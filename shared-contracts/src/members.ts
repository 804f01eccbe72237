import { z } from 'zod';
import { linkParameters } from './account-links';
import { entityId, timestamp } from './envelope';
import { email, expectedRevision, newPassword, optionalName, revision } from './fields';
import { footprintChoices, footprintItem } from './footprint';
import { ssoProvider } from './identity';
import { role } from './organizations';

export const invitationMail = z.object({
  /** `sent` means that the mail server, or else the outbox folder, has taken it. */
  status: z.enum(['queued', 'retrying', 'sent', 'failed']),
  /** Why the last attempt failed. */
  error: z.string().nullable(),
});
export type InvitationMail = z.infer<typeof invitationMail>;

const customers = z
  .array(entityId)
  .nullable()
  .describe("The only customers that a provider's analyst or viewer reaches. Null is all of them");

/** A user of an organization, or someone invited to become one. */
export const member = z.object({
  /** What `user_id` names in the other calls. An invitation has an id of its own. */
  entity_id: entityId,
  organization_id: entityId,
  first_name: z.string(),
  last_name: z.string(),
  email: z.string(),
  role,
  /** A caller who is limited too is told only of those that both reach. */
  customers,
  /** Until it is accepted, an invitation gives no access, and shows nothing of an account. */
  status: z.enum(['active', 'invited', 'expired']),
  email_verified: z.boolean(),
  mfa_enabled: z.boolean(),
  last_sign_in: timestamp.nullable(),
  /** False if the account can access an organization that the caller does not administer. */
  can_reset_mfa: z.boolean(),
  revision,
  /** The delivery status of an invitation's mail. */
  mail: invitationMail.optional(),
  /** Only in the answer to inviting or resending, for a new account, where there is no SMTP server. */
  invitation_link: z.string().optional(),
});
export type Member = z.infer<typeof member>;

/** `POST /organization/{id}/user`. */
export const inviteBody = z.object({
  first_name: optionalName.default(''),
  last_name: optionalName.default(''),
  email,
  role: role.default('analyst'),
  /** Left out, it is null, or for a former member the limit that they had. */
  customers: customers.optional(),
});
export type InviteBody = z.input<typeof inviteBody>;

/** `POST /organization/{id}/user/resend` and `…/reset_mfa`. */
export const memberBody = z.object({ user_id: entityId });

/** `PUT /organization/{id}/user`. */
export const changeRoleBody = memberBody.extend({
  role: role.optional(),
  /** Left out, it stays as it is. */
  customers: customers.optional(),
  revision: expectedRevision,
});

/** `DELETE /organization/{id}/user`. */
export const removeMemberBody = memberBody.extend({
  /** Also revoke each item of their footprint that has `revoked_by_default`. */
  revoke_footprint: z.boolean().default(false),
  /** Overrides `revoke_footprint`. */
  footprint_choices: footprintChoices.optional(),
});

/** `GET /organization/{id}/user/{user_id}/footprint`: what would outlast removing this user. */
export const footprint = z.object({
  items: z.array(footprintItem),
  /** A provider, a platform organization or the employee flag, through which they would still enter. */
  keeps_access_through: z.string().nullable(),
  /** The removal ends their employee flag, or their rights as a platform admin. */
  ends_platform_rights: z.boolean(),
  /** Also among the items: their own memberships in the provider's clients. */
  memberships: z.array(
    z.object({ organization_id: entityId, organization_name: z.string(), role }),
  ),
  /** Also among the items: the active keys that they made, here and in those clients. */
  api_keys: z.array(
    z.object({ entity_id: entityId, organization_name: z.string(), label: z.string() }),
  ),
});
export type Footprint = z.infer<typeof footprint>;

/** `POST /organization/{id}/user/import`: a pasted list, of at most 500 people. */
export const importBody = z.object({
  text: z.string().min(1).max(200_000),
  /** For rows that name none. */
  role: role.default('analyst'),
  /** For everyone in the list, as in a single invitation. */
  customers: customers.optional(),
});

const rejectedRow = z.object({
  line: z.int(),
  text: z.string(),
  /** The header line above the row. Paste it again with the corrected row. After 500 rows, only where it changes. */
  header: z.string().optional(),
  reason: z.string(),
});
export type RejectedRow = z.infer<typeof rejectedRow>;

const listedPerson = member
  .pick({ email: true, first_name: true, last_name: true, role: true })
  .extend({ line: z.int() });
export type ListedPerson = z.infer<typeof listedPerson>;

/** `POST /organization/{id}/user/import/preview` takes the same body, and invites nobody. */
export const importPreview = z.object({
  people: z.array(listedPerson),
  rejected: z.array(rejectedRow),
});
export type ImportPreview = z.infer<typeof importPreview>;

export const importResult = z.object({ invited: z.array(member), rejected: z.array(rejectedRow) });
export type ImportResult = z.infer<typeof importResult>;

/** `POST /invitation/preview`, with a link's parameters. It does not consume the link. */
export const invitation = z.object({
  organization_name: z.string(),
  email: z.string(),
  first_name: z.string(),
  last_name: z.string(),
  role,
  /** Accepting sets up the account, so it takes a password. */
  needs_password: z.boolean(),
  /** The account came from a copied link. Accepting discards the password that was set then. */
  discards_password: z.boolean(),
  /** The organization's provider, through which a mailed invitation may be accepted instead. */
  sso: ssoProvider.nullable(),
  sso_required: z.boolean(),
});
export type Invitation = z.infer<typeof invitation>;

/** `POST /invitation/accept`. It answers as `/login` does. */
export const acceptInvitationBody = linkParameters.extend({
  password: newPassword.optional(),
  first_name: optionalName.optional(),
  last_name: optionalName.optional(),
});
