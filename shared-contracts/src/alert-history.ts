import { z } from 'zod';
import { entityId, timeInput } from './envelope';
import { timeZone } from './fields';
import { variant } from './findings';

/** The last 30 days, unless told otherwise. */
export const alertHistoryQuery = z.object({
  start: z
    .union([timeInput, z.iso.date()], { error: 'Expected a day or a time, such as 2026-03-01' })
    .optional(),
  end: z
    .union([timeInput, z.iso.date()], { error: 'Expected a day or a time, such as 2026-03-31' })
    .optional(),
  variant: variant.default('ransomware'),
  time_zone: timeZone.default('UTC'),
});

/** Alert groups by when they were first seen. Drills are left out. */
export const alertHistory = z.object({
  total: z.int(),
  open: z.int(),
  /** Every day of the range, in the zone that was asked for. */
  days: z.array(z.object({ day: z.iso.date(), total: z.int() })),
  /** Most alerts first. */
  customers: z.array(z.object({ entity_id: entityId, name: z.string(), total: z.int() })),
  rules: z.array(z.object({ id: z.string(), title: z.string(), total: z.int() })),
  /** From first seen to dismissed. Null while none is. */
  dismissal_ms: z.object({ median: z.number(), p90: z.number() }).nullable(),
});
export type AlertHistory = z.infer<typeof alertHistory>;
