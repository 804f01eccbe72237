/** Settings come in layers. A later layer overrides an earlier one, unless the provider has locked it. */
import { z } from 'zod';
import { policySettings } from './agent-settings';
import { entityId, timestamp } from './envelope';
import { expectedRevision, revision, timeZone, wholeNumber } from './fields';
import { variant } from './findings';
import {
  DRILL_INTERVAL_DAYS,
  POLL_SECONDS,
  RETENTION_LIMITS,
  SILENT_SOURCE_MINUTES,
} from './limits';

const days = wholeNumber(RETENTION_LIMITS);

/** Those that a host group may set. */
export const hostSettings = policySettings.extend({
  poll_seconds: wholeNumber(POLL_SECONDS),
});

export const settings = hostSettings.extend({
  drill_interval_days: wholeNumber(DRILL_INTERVAL_DAYS),
  silent_source_minutes: wholeNumber(SILENT_SOURCE_MINUTES),
  report_recipients: z.enum(['nobody', 'contact', 'admins', 'contact_and_admins']),
  report_time_zone: timeZone,
  keep_dismissed_alerts_days: days,
  keep_suspicious_processes_days: days,
  keep_crash_logs_days: days,
  keep_commands_days: days,
  keep_metrics_days: days,
  keep_deliveries_days: days,
  keep_script_runs_days: days,
  keep_events_days: days,
});
export type Settings = z.infer<typeof settings>;

export const settingName = settings.keyof();
export type SettingName = keyof Settings;

/** From the first layer to the last. */
export const settingSource = z.enum(['default', 'provider', 'organization', 'hostgroup', 'agent']);
export type SettingSource = z.infer<typeof settingSource>;

const settingValue = z.union([z.boolean(), z.number(), z.string(), z.array(z.string())]);
export type SettingValue = z.infer<typeof settingValue>;

/** A client, group or host that has a value of its own. */
export const settingOverride = z.object({
  source: settingSource.extract(['organization', 'hostgroup', 'agent']),
  organization_id: entityId,
  entity_id: entityId,
  name: z.string(),
  value: settingValue,
});
export type SettingOverride = z.infer<typeof settingOverride>;

export const resolvedSetting = z.object({
  key: settingName,
  value: settingValue,
  source: settingSource,
  /** The provider's, organization's or group's name. */
  source_name: z.string().nullable(),
  /** Locked by the provider, so no later layer can override it. */
  locked: z.boolean(),
  /** The inherited value, which applies if the requested layer sets none. */
  inherited: settingValue,
  revision,
  /** How many values override this one. None does while it is locked. */
  override_count: z.int(),
  /** The first ten of those. */
  overrides: z.array(settingOverride),
});
export type ResolvedSetting = z.infer<typeof resolvedSetting>;

export const effectiveSettings = z.object({
  settings: z.array(resolvedSetting),
  /** Only the operator sets it, with REDOUBT_AUDIT_DAYS. */
  keep_audit_days: z.int(),
});
export type EffectiveSettings = z.infer<typeof effectiveSettings>;

const layer = z
  .enum(['provider', 'organization'])
  .default('organization')
  .describe("`provider` is a provider's defaults for its clients");

export const settingsQuery = z.object({
  layer,
  hostgroup_id: entityId.optional(),
  agent_id: entityId.optional(),
});

export const settingsBody = z.object({
  layer,
  hostgroup_id: entityId.optional(),
  settings: z
    .strictObject(
      Object.fromEntries(
        Object.entries(settings.shape).map(([key, value]) => [key, value.nullish()]),
      ) as { [Key in SettingName]: z.ZodOptional<z.ZodNullable<(typeof settings.shape)[Key]>> },
    )
    .default({})
    .describe('Those left out stay as they are. Null returns one to the inherited value'),
  locks: z.partialRecord(settingName, z.boolean()).default({}),
  revision: expectedRevision.describe(
    'Of the one setting that the call changes. If that has changed since, the answer is 409',
  ),
});
export type SettingsBody = z.input<typeof settingsBody>;

export const rollout = z.object({
  /** Agents that take a policy, and are not revoked. */
  agents: z.int(),
  /** Of those, how many showed the present version in force at their last poll. */
  applied: z.int(),
  /** Of the rest, how many could not read it, and keep the one before. */
  refused: z.int(),
  /** Of the rest, how many are too old to take all of it. */
  outdated: z.int(),
});
export type Rollout = z.infer<typeof rollout>;

export const withheldQuery = z.object({
  variant: variant.default('ransomware'),
  layer,
  hostgroup_id: entityId.optional(),
  agent_id: entityId.optional(),
});

/** What only alert-only mode kept from being stopped in the last seven days. */
export const withheld = z.object({
  total: z.int(),
  /** The latest. */
  alerts: z.array(
    z.object({
      entity_id: entityId,
      organization_id: entityId,
      organization_name: z.string(),
      hostname: z.string(),
      /** The host's name as given in the console. */
      agent_name: z.string().nullable(),
      process_name: z.string(),
      /** Of the script that the process ran, if it is an interpreter. */
      script_name: z.string().nullable(),
      summary: z.string(),
      last_seen: timestamp,
    }),
  ),
});
export type Withheld = z.infer<typeof withheld>;

/** @deprecated Use `effectiveSettings`. */
export const settingsSheet: typeof effectiveSettings = effectiveSettings;

/** @deprecated Use `EffectiveSettings`. */
export type SettingsSheet = EffectiveSettings;
