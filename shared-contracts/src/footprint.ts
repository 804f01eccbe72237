/** What a removed user or a former provider would leave behind, and the choice of what ends. */
import { z } from 'zod';
import { entityId } from './envelope';

/** Everything that can grant access or receive data, and would outlast a removal or a move. */
export const footprintKind = z.enum([
  'membership',
  'api_key',
  'invitation',
  'mail_recipient',
  'channel_url',
  'slack_hook',
  'invited_member',
  'identity_provider',
  'feed_destination',
]);
export type FootprintKind = z.infer<typeof footprintKind>;

export const footprintItem = z.object({
  /** Names it in `footprint_choices`. */
  id: z.string(),
  /** A later release may add kinds. */
  kind: z.string().describe(`One of ${footprintKind.options.join(', ')}`),
  organization_id: entityId,
  organization_name: z.string(),
  /** It works again if the organization is restored. */
  organization_deleted: z.boolean(),
  description: z.string(),
  /** False for what is probably the organization's own, such as a user whom they invited. */
  revoked_by_default: z.boolean(),
});
export type FootprintItem = z.infer<typeof footprintItem>;

export const footprintChoices = z
  .record(z.string(), z.enum(['revoke', 'keep']))
  .describe("By the id of each of the footprint's items. If one is missing, the answer is 409");
export type FootprintChoices = z.infer<typeof footprintChoices>;

/** `GET /organization/{id}/provider_footprint`: what would outlast moving this client. */
export const providerFootprint = z.object({ items: z.array(footprintItem) });
export type ProviderFootprint = z.infer<typeof providerFootprint>;
