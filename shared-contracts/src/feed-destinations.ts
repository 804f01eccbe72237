/** Where the feed of events is pushed, as OCSF. */
import { z } from 'zod';
import { entityId, timestamp } from './envelope';
import { expectedRevision, optionalName, revision } from './fields';

export const feedDestinationKind = z.enum(['splunk_hec', 'syslog_tls']);
export type FeedDestinationKind = z.infer<typeof feedDestinationKind>;

const pem = z.string().trim().max(32_000);

const choices = z.object({
  label: optionalName,
  enabled: z.boolean(),
  /** `https://splunk.example.com:8088` for Splunk, `logs.example.com:6514` for syslog. */
  address: z.string().trim().max(500),
  /** In a provider: also the events of every client that it manages. */
  all_customers: z.boolean(),
  /** For Splunk. Empty for the token's default index. */
  index: z
    .string()
    .trim()
    .max(200)
    .regex(/^[\w-]*$/, 'Use only letters, digits, hyphens and underscores'),
  /** The authorities to trust, in PEM. Empty for the public ones. */
  ca_certificate: pem,
  /** For syslog, in PEM. Empty for none. */
  client_certificate: pem,
});

export const feedLag = z.object({
  /** Counted up to 100,000. */
  events_behind: z.int(),
  /** Of the first event that is not delivered. */
  oldest_at: timestamp.nullable(),
  oldest_age_seconds: z.int().nullable(),
});
export type FeedLag = z.infer<typeof feedLag>;

export const feedDestination = choices.extend({
  entity_id: entityId,
  organization_id: entityId,
  kind: feedDestinationKind,
  revision,
  lag: feedLag,
  last_delivered_at: timestamp.nullable(),
  /** Why the last attempt failed. Null once one has succeeded. */
  last_error: z.string().nullable(),
  failing_since: timestamp.nullable(),
  /** Events that the receiver refused for good. It was sent a short notice in place of each. */
  refused_count: z.int(),
  last_refusal: z.string().nullable(),
  /** Events that retention removed before they were delivered. */
  lost_count: z.int(),
  last_lost_at: timestamp.nullable(),
});
export type FeedDestination = z.infer<typeof feedDestination>;

/** Makes a destination or, with `entity_id`, changes the fields that are given. */
export const feedDestinationBody = choices.partial().extend({
  entity_id: entityId.optional(),
  revision: expectedRevision,
  kind: feedDestinationKind.optional(),
  /** For Splunk. It is never answered, and must be given again with another host or authority. */
  token: z
    .string()
    .trim()
    .max(500)
    .regex(/^[!-~]+$/, 'Enter the token alone, without spaces')
    .optional(),
  /** The key of `client_certificate`, in PEM and without a passphrase. It is never answered. */
  client_key: pem.optional(),
  /** For a new destination: begin with the oldest event that is kept, not with the next one. */
  from_start: z.boolean().optional(),
});
export type FeedDestinationBody = z.infer<typeof feedDestinationBody>;

export const feedDestinationTest = z.object({
  delivered: z.boolean(),
  /** Why it was not delivered. */
  detail: z.string().nullable(),
});
export type FeedDestinationTest = z.infer<typeof feedDestinationTest>;
