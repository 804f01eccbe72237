/** Limits that the console states and the server enforces. No schemas here, so the console may import it. */

export interface ImageLimit {
  kilobytes: number;
  pixels: number;
}

export const IMAGE_LIMITS = {
  logo: { kilobytes: 256, pixels: 2048 },
  icon: { kilobytes: 64, pixels: 512 },
  profile: { kilobytes: 40, pixels: 96 },
} as const;

export const RESTORE_DAYS = 30;

export const AGENT_LIMITS = { name: 200, tags: 20, tag: 50, atOnce: 1000 } as const;

/** `minutes` bounds both a command's wait and an isolation: seven days. */
export const COMMAND_LIMITS = { minutes: 7 * 24 * 60, processes: 500 } as const;

/** At this skew or more, an endpoint's clock counts as wrong. */
export const NOTABLE_SKEW_MS = 60_000;
export const CHANNEL_LIMITS = {
  escalationSteps: 5,
  escalationMinutes: { least: 1, most: 24 * 60 },
  headers: 10,
  headerLength: 4000,
  templateLength: 10_000,
} as const;

export const INCIDENT_LIMITS = {
  /** Two alerts join if what they share occurs within this long, by the events' own times. */
  joinHours: 6,
  /** An event that claims to be older than this on arrival has a wrong clock. */
  believedDays: 365,
  leadUpHours: 72,
  /** In one answer, or in one call. */
  alerts: 20_000,
  alertsOfHost: 100,
  leadUp: 500,
  history: 500,
  indicators: 500,
  merged: 100,
  targetMinutes: { least: 1, most: 30 * 24 * 60 },
} as const;

export const TRIAGE_LIMITS = { perCall: 500, matching: 100_000, note: 4000 } as const;

/** A sample with a value above its threshold is a performance alert. */
export const METRIC_THRESHOLDS = {
  agent_cpu: 50,
  agent_memory: 300 * 1024 * 1024,
  host_cpu: 95,
  host_memory: 95,
  event_rate: 2000,
} as const;

/** One release of a remote, before compression. */
export const RELEASE_LIMITS = { files: 1000, megabytes: 20 } as const;

/** How many organizations a release may be staged for. */
export const STAGED_ORGANIZATION_LIMIT = 1000;

/** How many remotes a key of the `publish` scope may name. */
export const KEY_REMOTE_LIMIT = 50;

/** What is kept of one release's failures: kinds in detail, organizations of each, and days after the last. */
export const REMOTE_FAILURE_LIMITS = { kinds: 50, organizations: 20, days: 30 } as const;

/** How many tabs, actions and cards one remote may add. */
export const REMOTE_SLOT_LIMIT = 20;

export const ROLLOUT_LIMITS = {
  stages: 10,
  /** Hosts that upgrade at the same time. Running rollouts share it equally. */
  atOnce: 200,
  waitMinutes: 7 * 24 * 60,
  offlineHours: 30 * 24,
  failures: 10_000,
} as const;

export const ROLLOUT_DEFAULTS = {
  stages: [1, 10, 50, 100],
  wait_minutes: 30,
  allowed_failures: 0,
  at_once: 50,
  offline_hours: 24,
};

export const AUDIT_LOG_TYPES = [
  'login_attempt',
  'account_update',
  'user_role_update',
  'organization_update',
  'api_key_update',
  'agent_update',
  'agent_command_update',
  'alert_update',
  'alert_mode_changed',
  'alert_notification_change',
  'process_update',
  'script_policy_update',
  'release_update',
] as const;

/** How long each kind of data is kept, unless a setting says otherwise. An open alert is never removed. */
export const RETENTION_DAYS = {
  dismissed_alerts: 365,
  suspicious_processes: 90,
  crash_logs: 90,
  commands: 90,
  metrics: 30,
  deliveries: 30,
  script_runs: 30,
  events: 30,
} as const;

export const RETENTION_LIMITS = { least: 1, most: 3650 } as const;

/** With 0 there are no scheduled drills. */
export const DRILL_INTERVAL_DAYS = { least: 0, most: 90 } as const;

export const SILENT_SOURCE_MINUTES = { least: 5, usual: 60, most: 43_200 } as const;

export const SNOOZE_LIMITS = { days: 366, note: 500 } as const;

/** Three polls at the longest interval still come before an agent counts as silent. */
export const POLL_SECONDS = { least: 10, usual: 30, most: 180 } as const;

export const COPY_LIMITS = {
  copies_budget_mb: { least: 64, most: 1024 * 1024 },
  copies_max_file_mb: { least: 1, most: 1024 },
  copies_minutes: { least: 5, most: 24 * 60 },
} as const;

/** For one command. Of more attacks, it takes the latest. */
export const RESTORE_LIMITS = { paths: 500, attacks: 5000 } as const;

export const POLICY_LIMITS = {
  groups: 200,
  listed: 1000,
  conditions: 100,
  rules: 500,
  interpreters: 200,
  data: 8192,
} as const;

/** For one run of `redoubt apply`. `embeddedAtOnce` changes fit in one transaction of the embedded database. */
export const CONFIGURATION_LIMITS = {
  megabytes: 8,
  changes: 5000,
  embeddedAtOnce: 100,
  problems: 100,
} as const;

export const SCRIPT_SYNTAXES = [
  'shell',
  'python',
  'perl',
  'ruby',
  'node',
  'php',
  'powershell',
  'cmd',
  'script-host',
  'plain',
] as const;

/** For shipped logs. Sizes are after decompression, and `duplicateDays` counts from arrival. */
export const INGEST_LIMITS = {
  bodyMegabytes: 32,
  events: 100_000,
  eventMegabytes: 1,
  nesting: 64,
  rejectionsListed: 100,
  duplicateDays: 7,
} as const;

export const FEED_LIMITS = { destinations: 5, countedLag: 100_000 } as const;

/** What a Linux agent watches by default. */
export const LINUX_FOLDERS = ['/home', '/srv', '/var/www'];
