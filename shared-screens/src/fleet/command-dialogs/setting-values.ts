/** The settings that a command can change, and their values as a form holds them. */
import type { SettingKey } from '@redoubt/shared-contracts/agent-settings';
import type { OrganizationCommandBody } from '@redoubt/shared-contracts/commands';
import { COPY_LIMITS } from '@redoubt/shared-contracts/limits';
import type { SettingValue } from '@redoubt/shared-contracts/settings';
import type { VariantSettings } from '../../data';
import type { SettingCommand } from './host-commands';

export const SETTINGS = [
  {
    value: 'watch_folders',
    label: 'Watched folders',
    description:
      'One full path to a line, Linux or Windows. Each agent gets those of its own system, or else its default. An agent that was started with --watch keeps those.',
  },
  {
    value: 'exclusions',
    label: 'Exclusions',
    description: 'One full path or name to a line. A * stands for any text.',
  },
  {
    value: 'sensitivity',
    label: 'Sensitivity',
    description: 'How little evidence it takes for an alert.',
  },
  {
    value: 'decoys',
    label: 'Decoy files',
    description: 'Files that nobody has a reason to touch, placed in watched folders.',
  },
  {
    value: 'keep_copies',
    label: 'Keep copies of files',
    description:
      'Each file is kept on the host before it is changed, so that it can be restored. Not on Windows.',
  },
  {
    value: 'copies_budget_mb',
    label: 'Space for copies',
    description: 'In megabytes, on each host.',
  },
  {
    value: 'copies_max_file_mb',
    label: 'Largest file to copy',
    description: 'In megabytes. A larger file needs a backup.',
  },
  {
    value: 'copies_minutes',
    label: 'Life of an ordinary copy',
    description: 'In minutes. A copy that an alert names is kept longer.',
  },
] as const;

export interface SettingFormValues {
  key: SettingKey;
  /** As typed or chosen. */
  value: string;
  /** Remove the hosts' override. */
  inherit: boolean;
}

export function firstKeyOf(type: SettingCommand, { alertOnlyKey }: VariantSettings): SettingKey {
  return type === 'setting' ? 'watch_folders' : alertOnlyKey;
}

export const isList = (key: SettingKey): boolean => key === 'watch_folders' || key === 'exclusions';

export const isNumber = (key: SettingKey): key is keyof typeof COPY_LIMITS => key in COPY_LIMITS;

/** What is wrong with a number as it was typed, if anything. */
export function numberProblem({ key, value, inherit }: SettingFormValues): string | false {
  if (inherit || !isNumber(key)) return false;
  const { least, most } = COPY_LIMITS[key];
  const fits = /^\s*\d+\s*$/.test(value) && Number(value) >= least && Number(value) <= most;
  return !fits && `Enter a whole number from ${least} to ${most}`;
}

export const toText = (value: SettingValue | undefined): string => [value ?? []].flat().join('\n');

/** Null removes a host's override. */
export function valueOf({ key, value, inherit }: SettingFormValues): SettingValue | null {
  if (inherit) return null;
  if (isNumber(key)) return Number(value);
  if (!isList(key)) return key === 'sensitivity' ? value : value === 'true';
  return value
    .split('\n')
    .map((line) => line.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
}

/** The form guarantees that the value fits the key, which the types cannot express. */
export function bodyOf(
  type: SettingCommand,
  data: object,
  revision?: number,
): OrganizationCommandBody {
  return { command_type: type, data, revision } as OrganizationCommandBody;
}
