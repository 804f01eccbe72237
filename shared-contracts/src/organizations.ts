import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { variant } from './findings';
import { expectedRevision, name, optionalEmail, optionalName, revision } from './fields';
import { footprintChoices } from './footprint';

export const organizationType = z.enum(['superadmin', 'mssp', 'client']);
export type OrganizationType = z.infer<typeof organizationType>;

export const role = z.enum(['admin', 'analyst', 'viewer']);
export type Role = z.infer<typeof role>;

export const agentSettings = z.object({
  alert_only_mode: z.boolean(),
  wiper_alert_only_mode: z.boolean(),
});

/** What the console needs to enter an organization. */
export const organizationSummary = z.object({
  entity_id: entityId,
  name: z.string(),
  organization_type: organizationType,
  managed_by: entityId.nullable(),
  managed_by_name: z.string().nullable(),
  is_managed: z.boolean(),
  /** The caller's role here, direct or inherited. */
  role,
  /** True in a provider whose customers the caller reaches only some of. */
  is_limited: z.boolean().optional(),
  global_agent_settings: agentSettings,
  /** The enabled variants. */
  variants: z.array(variant),
  /** What this session lacks to enter: sign-in through the organization's provider, or MFA. */
  blocked_by: z.enum(['sso', 'mfa']).nullable(),
});
export type OrganizationSummary = z.infer<typeof organizationSummary>;

export const organization = organizationSummary.extend({
  first_name: z.string(),
  last_name: z.string(),
  contact_email: z.string(),
  contact_phone: z.string(),
  /** A secret: empty unless the caller is an admin of the organization. */
  slack_hook_url: z.string(),
  revision,
  created_at: timestamp,
  open_alerts: z.int(),
  open_wiper_alerts: z.int(),
  agents_total: z.int(),
  agents_online: z.int(),
  agents_silent: z.int(),
});
export type Organization = z.infer<typeof organization>;

const contact = z.object({
  first_name: optionalName,
  last_name: optionalName,
  email: optionalEmail,
  contact_phone: z.string().trim().max(50),
  slack_hook_url: z.union(
    [z.string().trim().length(0), z.url({ protocol: /^https?$/ }).max(2000)],
    {
      error: 'Enter an address that starts with https://',
    },
  ),
});

const variants = z
  .array(variant)
  .min(1, 'Keep at least one on')
  .transform((given) => variant.options.filter((each) => given.includes(each)));

export const createOrganizationBody = contact.partial().extend({
  variants: variants.optional(),
  organization_name: name,
  organization_type: organizationType.default('client'),
  managed_by: entityId.nullish(),
});
export type CreateOrganizationBody = z.input<typeof createOrganizationBody>;

function parsedIfText(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

/** Fields that are left out keep their value. Without `entity_id`, the header's organization. */
export const updateOrganizationBody = contact.partial().extend({
  entity_id: entityId.optional(),
  organization_name: name.optional(),
  /** For a managed client, only its provider or the platform changes them. */
  variants: variants.optional(),
  /** Only a superadmin changes these two. Null moves a client to no provider. */
  organization_type: organizationType.optional(),
  managed_by: entityId.nullish(),
  /** For a move. Without them, each item that has `revoked_by_default` is revoked. */
  footprint_choices: footprintChoices.optional(),
  revision: expectedRevision,
  /** An object, or the same as JSON text. */
  global_agent_settings: z.preprocess(parsedIfText, agentSettings.partial()).optional(),
});
export type UpdateOrganizationBody = z.input<typeof updateOrganizationBody>;

export const organizationLogo = z.object({
  organization_id: entityId,
  /** A PNG data URL: the organization's own, else its provider's, else null. */
  file: z.string().nullable(),
  /** The file is the provider's. */
  inherited: z.boolean(),
  /** Of the organization's own logo. */
  revision,
});
export type OrganizationLogo = z.infer<typeof organizationLogo>;

/** `GET /organization/deleted`. `POST /organization/{entity_id}/restore` brings one back whole. */
export const deletedOrganization = z.object({
  entity_id: entityId,
  name: z.string(),
  organization_type: organizationType,
  managed_by_name: z.string().nullable(),
  deleted_at: timestamp,
  deleted_by: z.string(),
  /** When it is permanently erased. */
  erased_at: timestamp,
});
export type DeletedOrganization = z.infer<typeof deletedOrganization>;
