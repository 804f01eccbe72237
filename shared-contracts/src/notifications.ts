import { z } from 'zod';
import { entityId, pagingQuery, repeated, timestamp } from './envelope';
import { email, expectedRevision, optionalName, revision, wholeNumber } from './fields';
import { severity, variant } from './findings';
import { CHANNEL_LIMITS } from './limits';

export const channelKind = z.enum(['mail', 'slack', 'webhook', 'pagerduty', 'teams']);
export type ChannelKind = z.infer<typeof channelKind>;

/** `escalations`: only the incidents that another channel's escalation brings to it. */
export const channelFollows = z.enum(['alerts', 'incidents', 'escalations']);
export type ChannelFollows = z.infer<typeof channelFollows>;

/** What a channel can choose to be told of an incident. */
export const incidentTopic = z.enum([
  'opened',
  'spreading',
  'acknowledged',
  'contained',
  'closed',
  'target_missed',
]);
export type IncidentTopic = z.infer<typeof incidentTopic>;

/** The others come with a topic: `reopened` and `raised` with `opened`, `uncontained` with `contained`, `merged` with `closed`. `escalated` always comes. */
export const incidentNewsType = z.enum([
  ...incidentTopic.options,
  'reopened',
  'raised',
  'uncontained',
  'merged',
  'escalated',
]);
export type IncidentNewsType = z.infer<typeof incidentNewsType>;

/** If nobody has acknowledged this long after the step before, this channel is told. */
export const escalationStep = z.object({
  after_minutes: wholeNumber(CHANNEL_LIMITS.escalationMinutes),
  /** One of the same organization. The channel's own id makes a reminder. */
  channel_id: entityId,
});
export type EscalationStep = z.infer<typeof escalationStep>;

export const secretHeader = z.object({
  name: z
    .string()
    .trim()
    .max(100)
    .regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Enter a name such as Authorization, without a colon'),
  /** Without it, the value that the channel has under this name stays. */
  value: z
    .string()
    .trim()
    .max(CHANNEL_LIMITS.headerLength)
    .regex(/^[ -~]+$/, 'Enter one line of ASCII letters, digits and signs')
    .optional(),
});
export type SecretHeader = z.infer<typeof secretHeader>;

const template = z.string().trim().max(CHANNEL_LIMITS.templateLength);

const choices = z.object({
  label: optionalName,
  enabled: z.boolean(),
  /** For mail. */
  addresses: z.array(email).max(20),
  /** PagerDuty cannot follow alerts, and starts with `incidents`. */
  follows: channelFollows,
  /** PagerDuty is told of `opened`, `acknowledged` and `closed` in any case. */
  incident_events: z.array(incidentTopic),
  /** For a channel that follows incidents. */
  escalation: z.array(escalationStep).max(CHANNEL_LIMITS.escalationSteps),
  /** A webhook's body: JSON whose strings are Liquid templates. Empty for the standard body. */
  template,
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
  /** Of a webhook's secret headers. */
  header_names: z.array(z.string()),
  /** Signs a webhook's requests. Answered once, when it is made. */
  secret: z.string().optional(),
});
export type NotificationChannel = z.infer<typeof notificationChannel>;

/** Makes a channel or, with `entity_id`, changes the fields that are given. */
export const channelBody = choices.partial().extend({
  entity_id: entityId.optional(),
  revision: expectedRevision,
  kind: channelKind.optional(),
  /** Not for mail. Without one, Slack uses the organization's `slack_hook_url`, and PagerDuty its United States region. */
  url: z.string().trim().max(2000).optional(),
  renew_secret: z.boolean().optional(),
  /** PagerDuty's integration key, which is a secret. */
  routing_key: z
    .string()
    .trim()
    .regex(/^[A-Za-z0-9]{32}$/, "Enter the integration key's 32 letters and digits")
    .optional(),
  /** All of a webhook's secret headers. */
  headers: z.array(secretHeader).max(CHANNEL_LIMITS.headers).optional(),
});
export type ChannelBody = z.infer<typeof channelBody>;

/** The `type` of a webhook's standard body, for those that a preview can show. */
export const sampleType = z.enum([
  'alert',
  'digest',
  'test',
  ...incidentNewsType.options.map((type) => `incident.${type}` as const),
]);
export type SampleType = z.infer<typeof sampleType>;

export const previewBody = z.object({ template, sample: sampleType.default('incident.opened') });

/** Made from an invented message. Nothing is sent. */
export const templatePreview = z.object({
  /** The standard body, whose fields are the names that a template can use. */
  values: z.record(z.string(), z.unknown()),
  /** What would be sent, as indented JSON. Null if there is an error. */
  body: z.string().nullable(),
  error: z.string().nullable(),
  /** The names in the template that this sample lacks. They come out empty. */
  unknown_names: z.array(z.string()),
});
export type TemplatePreview = z.infer<typeof templatePreview>;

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
  /** The incident that it is about, if any. */
  incident_id: entityId.nullable(),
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
