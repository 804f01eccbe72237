/** Limits that the console states and the server enforces. No schemas here, so the console may import it. */

export const IMAGE_LIMITS = {
  logo: { kilobytes: 256, pixels: 2048 },
  icon: { kilobytes: 64, pixels: 512 },
} as const;

export const RESTORE_DAYS = 30;
