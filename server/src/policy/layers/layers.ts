/** The order of precedence. It is decided here and nowhere else. */
import { COPY_DEFAULTS } from '@redoubt/shared-contracts/copy-codes';
import {
  LINUX_FOLDERS,
  POLL_SECONDS,
  RETENTION_DAYS,
  SILENT_SOURCE_MINUTES,
} from '@redoubt/shared-contracts/limits';
import type { SettingName, Settings, SettingSource } from '@redoubt/shared-contracts/settings';

const DEFAULTS: Settings = {
  alert_only_mode: true,
  wiper_alert_only_mode: true,
  watch_folders: LINUX_FOLDERS,
  exclusions: [],
  sensitivity: 'normal',
  decoys: false,
  keep_copies: true,
  ...COPY_DEFAULTS,
  poll_seconds: POLL_SECONDS.usual,
  drill_interval_days: 0,
  silent_source_minutes: SILENT_SOURCE_MINUTES.usual,
  report_recipients: 'nobody',
  report_time_zone: 'UTC',
  keep_dismissed_alerts_days: RETENTION_DAYS.dismissed_alerts,
  keep_suspicious_processes_days: RETENTION_DAYS.suspicious_processes,
  keep_crash_logs_days: RETENTION_DAYS.crash_logs,
  keep_commands_days: RETENTION_DAYS.commands,
  keep_metrics_days: RETENTION_DAYS.metrics,
  keep_deliveries_days: RETENTION_DAYS.deliveries,
  keep_script_runs_days: RETENTION_DAYS.script_runs,
  keep_events_days: RETENTION_DAYS.events,
};

export const MODE_SETTINGS = {
  ransomware: 'alert_only_mode',
  wiper: 'wiper_alert_only_mode',
} as const;

export const MODES = Object.values(MODE_SETTINGS);

interface GroupLayer {
  name: string;
  settings: Partial<Settings>;
}

export interface Layers {
  /** The built-in values that differ for an organization which is older than a setting. */
  builtIn?: Partial<Settings>;
  provider?: Partial<Settings>;
  locked?: SettingName[];
  /** The provider's shared groups that the host is in, by priority. */
  sharedGroups?: GroupLayer[];
  organization?: Partial<Settings>;
  /** The organization's own groups that the host is in, by priority. */
  groups?: GroupLayer[];
  agent?: Partial<Settings>;
}

export interface Origin<Key extends SettingName> {
  value: Settings[Key];
  source: SettingSource;
  /** With the source `hostgroup`. */
  group?: string;
}

export function originOf<Key extends SettingName>(layers: Layers, key: Key): Origin<Key> {
  const { builtIn, provider, locked, sharedGroups, organization, groups, agent } = layers;
  const from = (source: SettingSource, layer?: Partial<Settings>): Origin<Key> | undefined => {
    const value = layer?.[key];
    return value === undefined ? undefined : { value, source };
  };
  const inherited = from('provider', provider) ??
    from('default', builtIn) ?? { value: DEFAULTS[key], source: 'default' };
  if (locked?.includes(key)) return inherited;

  const fromFirst = (among: GroupLayer[] = []): Origin<Key> | undefined => {
    const group = among.find(({ settings }) => settings[key] !== undefined);
    const origin = from('hostgroup', group?.settings);
    return origin && { ...origin, group: group?.name };
  };
  return (
    from('agent', agent) ??
    fromFirst(groups) ??
    from('organization', organization) ??
    fromFirst(sharedGroups) ??
    inherited
  );
}

export function settingsOf(layers: Layers): Settings {
  const keys = Object.keys(DEFAULTS) as SettingName[];
  return Object.fromEntries(keys.map((key) => [key, originOf(layers, key).value])) as Settings;
}
