/** The commands that are about a whole host: what each asks for, and what it will do. */
import type { PolicySettings } from '@redoubt/shared-contracts/agent-settings';
import type { OrganizationCommandBody } from '@redoubt/shared-contracts/commands';

export type HostCommand = OrganizationCommandBody['command_type'];

export const EFFECTS: Record<HostCommand, string> = {
  alert_only_mode:
    'In alert-only mode an agent stops nothing. Out of it, the agent suspends a process that it knows for certain to be doing the damage.',
  setting: 'It takes effect with the next poll, and holds while the server is away.',
  collect_diagnostics: "Fetches facts about the agent and its host. No file's contents are read.",
  run_drill:
    'The agent imitates an attack on files that it makes for the purpose, and removes them. An alert follows, marked as a drill.',
  restart: 'The agent restarts, not the host. It watches nothing for a moment.',
  isolate:
    'Every connection is cut, except to this server. People who are working there lose it too.',
  release: 'Ends the isolation.',
};

export const SETTINGS = [
  {
    value: 'watch_folders',
    label: 'Watched folders',
    description: 'One full path to a line. An agent that was started with --watch keeps those.',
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
] as const;

export interface CommandValues {
  key: (typeof SETTINGS)[number]['value'];
  /** As typed or chosen. */
  value: string;
  /** Follow the organization again. */
  inherit: boolean;
  minutes: string;
}

export function asText(value: PolicySettings[keyof PolicySettings] | undefined): string {
  return [value ?? []].flat().join('\n');
}

export function bodyOf(
  type: HostCommand,
  { key, value, inherit, minutes }: CommandValues,
  drill: string,
): OrganizationCommandBody {
  const lines = value
    .split('\n')
    .map((line) => line.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
  const setting = {
    watch_folders: lines,
    exclusions: lines,
    sensitivity: value,
    decoys: value === 'true',
  }[key];
  const data = {
    alert_only_mode: { value: inherit ? null : value === 'true' },
    setting: { key, value: inherit ? null : setting },
    isolate: { minutes: Number(minutes) },
    run_drill: { kind: drill },
  }[type as string];
  return { command_type: type, data } as OrganizationCommandBody;
}
