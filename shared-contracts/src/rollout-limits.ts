/** Apart from the schemas, so that the console can use them without zod. */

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
