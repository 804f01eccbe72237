import type { Preferences } from '@redoubt/shared-ui';
import { readJson } from '../core/storage';

export interface ShellPreferences extends Preferences {
  sidebar: 'full' | 'mini';
}

/** The first of each is the default. */
const ALLOWED = {
  theme: ['system', 'light', 'dark'],
  density: ['comfortable', 'compact'],
  timeZone: ['local', 'utc'],
  shortcuts: ['on', 'off'],
  sidebar: ['full', 'mini'],
} satisfies { [Name in keyof ShellPreferences]: ShellPreferences[Name][] };

export function readPreferences(): ShellPreferences {
  const stored = readJson<Record<string, unknown>>('preferences');
  const entries = Object.entries(ALLOWED).map(([name, values]) => [
    name,
    values.find((value) => value === stored?.[name]) ?? values[0],
  ]);
  return Object.fromEntries(entries) as ShellPreferences;
}

export const DARK_SYSTEM = '(prefers-color-scheme: dark)';
