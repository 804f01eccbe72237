/** Limits that the console states and the server enforces. No schemas here, so the console may import it. */

export const IMAGE_LIMITS = {
  logo: { kilobytes: 256, pixels: 2048 },
  icon: { kilobytes: 64, pixels: 512 },
} as const;

export const RESTORE_DAYS = 30;

export const AGENT_LIMITS = { name: 200, tags: 20, tag: 50, atOnce: 1000 } as const;

/** `minutes` bounds both a command's wait and an isolation: seven days. */
export const COMMAND_LIMITS = { minutes: 7 * 24 * 60, processes: 500 } as const;

/** From here on, an endpoint's clock counts as wrong. */
export const NOTABLE_SKEW_MS = 60_000;
