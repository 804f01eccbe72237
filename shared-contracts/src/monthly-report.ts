import { z } from 'zod';
import { alertHistory, alertHistoryQuery } from './alert-history';
import { verdict } from './alerts';
import { brand } from './branding';
import { timestamp } from './envelope';
import { severity, variant } from './findings';
import { organizationProtection } from './protection';

const month = z.string().regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'Expected a month such as 2026-03');

export const monthlyReportQuery = alertHistoryQuery.pick({ time_zone: true }).extend({
  month: month.optional().describe('The last whole month, unless given'),
});

export const reportMailingInput = z.object({ month });

/** How the mailing of one month's report stands. It is `sent` only if every recipient was taken. */
export const reportMailing = z.object({
  status: z.enum(['queued', 'retrying', 'sent', 'failed']),
  /** Why the last attempt failed, or what else there is to know. */
  detail: z.string().nullable(),
  sent_to: z.array(z.string()),
  tried_at: timestamp.nullable(),
});
export type ReportMailing = z.infer<typeof reportMailing>;

const ranked = z.array(z.object({ name: z.string(), total: z.int() }));

const responseTimes = z.object({
  /** As it is now. Each incident is judged by the target that it had. */
  target_minutes: z.int(),
  met: z.int(),
  missed: z.int(),
  /** Of those for which the step was taken. */
  median_ms: z.number().nullable(),
});
export type ResponseTimes = z.infer<typeof responseTimes>;

/** One organization's month. Alerts count by when they were first seen, and those of drills do not count. */
export const monthlyReport = z.object({
  organization_name: z.string(),
  provider_name: z.string().nullable(),
  brand: brand.nullable(),
  month: z.string(),
  time_zone: z.string(),
  made_at: timestamp,
  /** The month has not ended. */
  in_progress: z.boolean(),
  /** Retention may already have removed some of the month's dismissed alerts and drills. */
  trimmed: z.boolean(),
  coverage: z.object({
    /** Enrolled, and not revoked, at the month's end. */
    hosts: z.int(),
    added: z.int(),
    retired: z.int(),
    /** Of `hosts`, those that have not been heard from since before the month. */
    unheard: z.int(),
    /** As of `made_at`: past states are not kept. */
    today: z.object({
      hosts: z.int(),
      online: z.int(),
      with_gaps: z.int(),
      /** For each variant that is turned on. */
      protection: z.array(organizationProtection.omit({ organization_id: true })),
    }),
  }),
  /** They count by when their first alert arrived. */
  incidents: z.object({
    total: z.int(),
    open: z.int(),
    /** Closed as true positives. */
    confirmed: z.int(),
    /** The month's alerts that were dismissed before the server kept incidents. */
    alerts_without_incident: z.int(),
    /** The severities that have any, the highest first. */
    by_severity: z.array(
      z.object({ severity, total: z.int(), acknowledge: responseTimes, contain: responseTimes }),
    ),
  }),
  /** Those that the console or its schedule sent, by when their results came. */
  drills: z.object({
    passed: z.int(),
    failed: z.int(),
    hosts: z.int(),
    /** Of `hosts`, those whose last drill of the month failed, in either variant. */
    hosts_failing: z.int(),
  }),
  alerts: alertHistory.pick({ total: true, open: true, days: true, dismissal_ms: true }).extend({
    month_before: z.int(),
    /** An agent suspended or ended the process. */
    stopped: z.int(),
    by_variant: z.record(variant, z.int()),
    by_severity: z.record(severity, z.int()),
    /** Of the dismissed ones. */
    by_verdict: z.record(z.enum([...verdict.options, 'none']), z.int()),
    /** The five with the most alerts, as are the hosts. */
    rules: ranked,
    hosts: ranked,
  }),
});
export type MonthlyReport = z.infer<typeof monthlyReport>;
