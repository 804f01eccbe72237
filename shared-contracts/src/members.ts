import { z } from 'zod';
import { linkParameters } from './account-links';
import { entityId, timestamp } from './envelope';
import { email, newPassword, optionalName } from './fields';
import { ssoProvider } from './identity';
import { role } from './organizations';

/** A user of an organization, or someone invited to become one. */
export const member = z.object({
  /** What `user_id` names in the other calls. An invitation has an id of its own. */
  entity_id: entityId,
  organization_id: entityId,
  first_name: z.string(),
  last_name: z.string(),
  email: z.string(),
  role,
  /** Until it is accepted, an invitation gives no access, and shows nothing of an account. */
  status: z.enum(['active', 'invited', 'expired']),
  email_verified: z.boolean(),
  mfa_enabled: z.boolean(),
  last_sign_in: timestamp.nullable(),
  /** False where the account reaches further than the caller does. */
  can_reset_mfa: z.boolean(),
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
});
export type InviteBody = z.input<typeof inviteBody>;

/** `POST /organization/{id}/user/resend` and `…/reset_mfa`. */
export const memberBody = z.object({ user_id: entityId });

/** `PUT /organization/{id}/user`. */
export const changeRoleBody = memberBody.extend({ role });

/** `DELETE /organization/{id}/user`. */
export const removeMemberBody = memberBody.extend({
  /** For a provider's staff: also revoke everything in their footprint. */
  revoke_footprint: z.boolean().default(false),
});

/** `GET /organization/{id}/user/{user_id}/footprint`: what would outlast removing this user. */
export const footprint = z.object({
  /** Their own memberships in the provider's clients. */
  memberships: z.array(
    z.object({ organization_id: entityId, organization_name: z.string(), role }),
  ),
  /** The active keys that they made, here and in those clients. */
  api_keys: z.array(
    z.object({ entity_id: entityId, organization_name: z.string(), label: z.string() }),
  ),
});
export type Footprint = z.infer<typeof footprint>;

/** `POST /organization/{id}/user/import`: a pasted list, of at most 500 people. */
export const importBody = z.object({
  text: z.string().min(1, 'Must not be empty').max(200_000),
  /** For rows that name none. */
  role: role.default('analyst'),
});

export const importResult = z.object({
  invited: z.array(member),
  rejected: z.array(z.object({ line: z.int(), text: z.string(), reason: z.string() })),
});
export type ImportResult = z.infer<typeof importResult>;

/** `POST /invitation/preview`, with a link's parameters. It does not use the link up. */
export const invitation = z.object({
  organization_name: z.string(),
  email: z.string(),
  first_name: z.string(),
  last_name: z.string(),
  role,
  /** Accepting sets up the account, so it takes a password. */
  needs_password: z.boolean(),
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
