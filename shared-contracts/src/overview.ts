import { z } from 'zod';
import { entityId, timeInput, timestamp } from './envelope';
import { timeZone } from './fields';
import { severity, variant } from './findings';
import { SNOOZE_LIMITS } from './limits';
import { protectionCounts } from './protection';

/** The most pressing first. More may be added. Each task has its own words and link, so a reader need not know its kind. */
export const taskKind = z.enum([
  'incident',
  'more_incidents',
  'dark_hosts',
  'silent_source',
  'failed_drills',
  'failing_channel',
  'halted_rollout',
  'lost_coverage',
  'cannot_stop',
  'cannot_keep',
  'unsent_report',
  'outdated_agents',
]);
export type TaskKind = z.infer<typeof taskKind>;

const taskKey = z.string().min(1).max(100);

export const snooze = z.object({ until: timestamp, note: z.string(), by: z.string() });
export type Snooze = z.infer<typeof snooze>;

/** Something to do for one organization. It goes when its cause does. */
export const overviewTask = z.object({
  /** Names it within its organization. */
  key: taskKey,
  kind: taskKind,
  /** Its place among the tasks of the whole answer, from 1. Those that are put off come last. */
  rank: z.int(),
  title: z.string(),
  reason: z.string(),
  /** Of an incident. */
  severity: severity.nullable(),
  /** `path` is a screen of the console. */
  cure: z.object({ label: z.string(), path: z.string() }),
  /** Set while it is put off. */
  snooze: snooze.nullable(),
});
export type OverviewTask = z.infer<typeof overviewTask>;

export const overviewQuery = z.object({
  variant: variant
    .default('ransomware')
    .describe('What `hosts` is about, in each organization that has this variant turned on'),
  time_zone: timeZone.default('UTC'),
});

export const organizationOverview = z.object({
  organization_id: entityId,
  organization_name: z.string(),
  /** What `hosts` is about. */
  variant,
  hosts: protectionCounts,
  /** Those first seen in the last 30 days, today among them. Drills are left out. */
  alerts: z.object({
    first_day: z.iso.date(),
    total: z.int(),
    by_variant: z.record(variant, z.int()),
    /** From `first_day` on. */
    by_day: z.array(z.int()),
  }),
  /** By rank. */
  tasks: z.array(overviewTask),
});
export type OrganizationOverview = z.infer<typeof organizationOverview>;

export const taskReference = z.object({ organization_id: entityId, key: taskKey });

export const snoozeBody = taskReference.extend({
  until: timeInput.describe(`At most ${SNOOZE_LIMITS.days} days ahead`),
  note: z.string().trim().max(SNOOZE_LIMITS.note).default(''),
});
