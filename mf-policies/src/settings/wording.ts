import { HELD_DAYS } from '@redoubt/shared-contracts/copy-codes';
import {
  COPY_LIMITS,
  DRILL_INTERVAL_DAYS,
  LINUX_FOLDERS,
  POLL_SECONDS,
  SILENT_SOURCE_MINUTES,
  RETENTION_LIMITS,
} from '@redoubt/shared-contracts/limits';
import type {
  ResolvedSetting,
  SettingName,
  SettingValue,
} from '@redoubt/shared-contracts/settings';
import { isWindowsEntry, USERS_PROFILES } from '@redoubt/shared-contracts/windows';
import { formatCount, plural } from '@redoubt/shared-ui/workbench';
import { linesOf } from '../editing/lines';

export interface Wording {
  label: string;
  help: string;
  /** A value is one of these, or a number of this unit, or else text or a list. */
  choices?: Record<string, string>;
  unit?: 'second' | 'minute' | 'day' | 'megabyte';
  /** What 0 means. */
  zero?: string;
}

const ON_OFF = { true: 'On', false: 'Off' };

function kept(what: string): Wording {
  const { least, most } = RETENTION_LIMITS;
  return {
    label: `Keep ${what}`,
    help: `From ${least} to ${most} days. What is older is deleted for good within the hour.`,
    unit: 'day',
  };
}

function rangeOf(key: keyof typeof COPY_LIMITS): string {
  const { least, most } = COPY_LIMITS[key];
  return `From ${least} to ${formatCount(most)}.`;
}

export const WORDING: Record<SettingName, Wording> = {
  alert_only_mode: {
    label: 'Alert-only mode',
    help: 'While it is on, agents report ransomware and blocked scripts, and stop nothing.',
    choices: ON_OFF,
  },
  wiper_alert_only_mode: {
    label: 'Alert-only mode for wipers',
    help: 'While it is on, agents report wipers and stop nothing.',
    choices: ON_OFF,
  },
  watch_folders: {
    label: 'Watched folders',
    help: `One full path a line, such as /srv/docs, D:\\Shares or \\\\server\\share. Each agent gets the folders of its own system. If there are none, Windows watches the users' profiles (${USERS_PROFILES}), and Linux ${LINUX_FOLDERS.join(', ')}. An agent that was given --watch keeps to those.`,
  },
  exclusions: {
    label: 'Exclusions',
    help: 'One a line: a full path, such as /srv/cache or D:\\Cache, or a name, such as *.tmp. A name applies on both systems.',
  },
  sensitivity: {
    label: 'Sensitivity',
    help: 'High alerts on less evidence than normal, and low on more.',
    choices: { low: 'Low', normal: 'Normal', high: 'High' },
  },
  decoys: {
    label: 'Decoys',
    help: 'Bait files in the watched folders, which give an attack away early. Turning this off removes them.',
    choices: ON_OFF,
  },
  keep_copies: {
    label: 'Keep copies of files',
    help: 'A Linux agent that runs as root keeps each file before it is changed, so that an attack can be undone. The copies never leave the host. The agent for Windows keeps none. Built in, it is on for each organization that was made since Redoubt has had it.',
    choices: ON_OFF,
  },
  copies_budget_mb: {
    label: 'Space for copies',
    help: `The most that copies may take on each host. ${rangeOf('copies_budget_mb')}`,
    unit: 'megabyte',
  },
  copies_max_file_mb: {
    label: 'Largest file to copy',
    help: `A larger file is not kept, and needs a backup. ${rangeOf('copies_max_file_mb')}`,
    unit: 'megabyte',
  },
  copies_minutes: {
    label: 'Life of an ordinary copy',
    help: `A copy that an alert names is kept for ${HELD_DAYS} days instead. ${rangeOf('copies_minutes')}`,
    unit: 'minute',
  },
  poll_seconds: {
    label: 'Poll interval',
    help: `The longest time between two polls, from ${POLL_SECONDS.least} to ${POLL_SECONDS.most} seconds. While the server has room, changes arrive at once.`,
    unit: 'second',
  },
  drill_interval_days: {
    label: 'Drill every',
    help: `Each agent runs its drills once in so many days, at a time of its own. Nobody is notified unless one fails. Up to ${DRILL_INTERVAL_DAYS.most}, or 0 for never.`,
    unit: 'day',
    zero: 'Never',
  },
  silent_source_minutes: {
    label: 'A source is silent after',
    help: `When Sysmon, Wazuh or Falco has sent nothing from any host for this long, it is listed in the overview, and channels that ask are told. From ${SILENT_SOURCE_MINUTES.least} to ${formatCount(SILENT_SOURCE_MINUTES.most)}.`,
    unit: 'minute',
  },
  report_recipients: {
    label: 'Mail the monthly report to',
    help: "Each organization gets its own report, on the first of the month. Admins are the organization's own, not its provider's.",
    choices: {
      nobody: 'Nobody',
      contact: 'Its contact address',
      admins: 'Its admins',
      contact_and_admins: 'Its contact address and its admins',
    },
  },
  report_time_zone: {
    label: 'Time zone of the mailed report',
    help: 'It decides when a month ends. A name such as Europe/Berlin or America/Chicago.',
  },
  keep_dismissed_alerts_days: kept('dismissed alerts'),
  keep_suspicious_processes_days: kept('suspicious processes'),
  keep_crash_logs_days: kept('crash logs'),
  keep_commands_days: kept('commands'),
  keep_metrics_days: kept('metrics'),
  keep_deliveries_days: kept('the delivery log'),
  keep_script_runs_days: kept('script activity'),
  keep_events_days: kept('the feed of events'),
};

/** With the default of a system of which they name no folder. */
function foldersInWords(folders: string[]): string {
  const listed = folders.join(', ');
  if (!folders.some(isWindowsEntry)) return `${listed}; on Windows, ${USERS_PROFILES}`;
  return folders.every(isWindowsEntry)
    ? `${listed}; on Linux, ${LINUX_FOLDERS.join(', ')}`
    : listed;
}

export function inWords(key: SettingName, value: SettingValue): string {
  if (key === 'watch_folders' && Array.isArray(value)) return foldersInWords(value);
  if (Array.isArray(value)) return value.join(', ') || 'None';
  const { choices, unit, zero } = WORDING[key];
  if (value === 0 && zero) return zero;
  return unit ? plural(Number(value), unit) : (choices?.[String(value)] ?? String(value));
}

export function sourceInWords({ source, source_name }: ResolvedSetting): string {
  if (source === 'default') return 'Built-in default';
  if (source === 'agent') return 'This host';
  const kind = { provider: 'Provider', organization: 'Organization', hostgroup: 'Host group' }[
    source
  ];
  return source_name ? `${kind}: ${source_name}` : kind;
}

export function toText(value: SettingValue): string {
  return Array.isArray(value) ? value.join('\n') : String(value);
}

/** Of the same type as `like`. A number may be typed with its unit, or with a thousands mark. */
export function fromText(text: string, like: SettingValue): SettingValue {
  if (Array.isArray(like)) return linesOf(text);
  if (typeof like === 'boolean') return text === 'true';
  if (typeof like === 'string') return text.trim();
  const digits = /^(\d+)(?: ?(?:d|days?|s|seconds?|min|minutes?|MB|megabytes?))?$/i.exec(
    text.trim().replace(/(?<=\d),(?=\d{3}\b)/g, ''),
  )?.[1];
  // The server's refusal of what is no number names the range.
  return digits ? Number(digits) : text;
}
