import { z } from 'zod';
import { entityId, pagingQuery, repeated, timestamp } from './envelope';
import { email, expectedRevision, optionalName, revision } from './fields';
import { severity, variant } from './findings';

export const channelKind = z.enum(['mail', 'slack', 'webhook']);
export type ChannelKind = z.infer<typeof channelKind>;

const choices = z.object({
  label: optionalName,
  enabled: z.boolean(),
  /** For mail. */
  addresses: z.array(email).max(20),
  min_severity: severity,
  variants: z.array(variant),
  /** Also notify about agents that go silent without a clean stop. */
  silent_agents: z.boolean(),
  /** Also notify about sources of shipped logs that go silent. */
  silent_sources: z.boolean(),
  /** In a provider: also for every client that it manages. */
  all_customers: z.boolean(),
  /** After a message about a customer, what follows within this time goes out together. */
  digest_minutes: z.int().min(1).max(1440),
});

export const notificationChannel = choices.extend({
  entity_id: entityId,
  organization_id: entityId,
  kind: channelKind,
  revision,
  /** The host of its address, which is a secret. Null for mail, and for the organization's Slack hook. */
  url_host: z.string().nullable(),
  /** Signs a webhook's requests. Answered once, when it is made. */
  secret: z.string().optional(),
});
export type NotificationChannel = z.infer<typeof notificationChannel>;

/** Makes a channel or, with `entity_id`, changes the fields that are given. */
export const channelBody = choices.partial().extend({
  entity_id: entityId.optional(),
  revision: expectedRevision,
  kind: channelKind.optional(),
  /** For Slack and webhooks. Slack without one uses the organization's `slack_hook_url`. */
  url: z.string().trim().max(2000).optional(),
  renew_secret: z.boolean().optional(),
});
export type ChannelBody = z.infer<typeof channelBody>;

/** `waiting` is a digest that is still being gathered. A mail is `sent` only if every recipient was taken. */
export const deliveryStatus = z.enum(['waiting', 'queued', 'retrying', 'sent', 'failed']);
export type DeliveryStatus = z.infer<typeof deliveryStatus>;

export const delivery = z.object({
  entity_id: entityId,
  channel_id: entityId,
  channel_label: z.string(),
  /** The customer that it is about. */
  organization_id: entityId,
  organization_name: z.string(),
  subject: z.string(),
  status: deliveryStatus,
  attempts: z.int(),
  /** Why the last attempt failed, or what else there is to know. */
  detail: z.string().nullable(),
  /** The recipients of a mail that the mail server has taken, which may be some though it failed. */
  sent_to: z.array(z.string()),
  due_at: timestamp,
  sent_at: timestamp.nullable(),
});
export type Delivery = z.infer<typeof delivery>;

export const deliveryFilters = z.object({
  channel_id: entityId.optional(),
  status: repeated(deliveryStatus),
});
export const deliveriesQuery = deliveryFilters.extend(pagingQuery.shape);
