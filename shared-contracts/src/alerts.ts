import { z } from 'zod';
import {
  entityId,
  flag,
  pagingQuery,
  repeated,
  scopeQuery,
  searchText,
  timestamp,
} from './envelope';
import { attribution, finding, findingResponse, rule, severity, variant } from './findings';

export const verdict = z.enum(['true_positive', 'false_positive', 'benign', 'test']);
export type Verdict = z.infer<typeof verdict>;

/** One program on one host in one variant. */
export const alertGroup = z.object({
  /** The same value as `entity_id`. */
  id: entityId,
  entity_id: entityId,
  organization_id: entityId,
  organization_name: z.string(),
  agent_id: entityId,
  hostname: z.string(),
  variant,
  /** The worst of its findings. */
  severity,
  rule,
  /** "openssl rewrote 14 files in /srv/docs in 2 s". */
  summary: z.string(),
  /** "Unknown process" when `attribution` is `unknown`. */
  process_name: z.string(),
  process_path: z.string().nullable(),
  attribution,
  folder: z.string().nullable(),
  drill: z.boolean(),
  response: findingResponse,
  /** Findings. */
  count: z.int(),
  file_count: z.int(),
  /** By the server's clock. */
  first_seen: timestamp,
  last_seen: timestamp,
  dismissed: z.boolean(),
  dismissed_at: timestamp.nullable(),
  dismissed_by: z.string().nullable(),
  verdict: verdict.nullable(),
  note: z.string().nullable(),
});
export type AlertGroup = z.infer<typeof alertGroup>;

/** A single finding, as stored under its group. */
export const collapsedAlert = finding.extend({
  entity_id: entityId,
  group_id: entityId,
  organization_id: entityId,
  agent_id: entityId,
  hostname: z.string(),
  process_name: z.string(),
  received_at: timestamp,
});
export type CollapsedAlert = z.infer<typeof collapsedAlert>;

const moment = z.iso.datetime({ offset: true }).optional();
const bound = z.coerce.number().int().min(0).max(Number.MAX_SAFE_INTEGER).optional();

/** Text filters match any part, in any letter case. Ranges include both ends. */
export const alertFilters = scopeQuery.extend({
  dismissed: flag.default(false),
  search: searchText,
  process_name: searchText,
  hostname: searchText,
  agent_id: entityId.optional(),
  severity: repeated(severity),
  last_seen_start: moment,
  last_seen_end: moment,
  file_count_start: bound,
  file_count_end: bound,
});

export const alertsQuery = alertFilters.extend(pagingQuery.shape).extend({
  sort_by: z
    .enum([
      'last_seen',
      'first_seen',
      'severity',
      'hostname',
      'process_name',
      'count',
      'file_count',
    ])
    .default('last_seen'),
  sort_desc: flag.default(true),
});

export const collapsedAlertFilters = alertFilters.extend({
  /** With a group, its findings whether it is open or dismissed. */
  group_id: entityId.optional(),
});

export const collapsedAlertsQuery = collapsedAlertFilters.extend(pagingQuery.shape).extend({
  sort_by: z.enum(['received_at']).default('received_at'),
  sort_desc: flag.default(true),
});

export const dismissBody = z.object({
  entity_id: entityId,
  verdict: verdict.optional(),
  note: z.string().trim().max(4000).optional(),
  /** The group's `count` as the analyst saw it. Later findings stay open, as a new group. */
  seen_count: z.int().min(1).optional(),
});
export type DismissBody = z.input<typeof dismissBody>;

export const reopenBody = z.object({ entity_id: entityId });
