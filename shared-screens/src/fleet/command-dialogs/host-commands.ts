/** The commands that are about a whole host: what each asks for, and what it will do. */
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
    'Every connection is cut, except to this server. People who are working there lose it too. The agent for Windows does not offer isolation, and refuses.',
  release: 'Ends the isolation.',
};

export type SettingCommand = Extract<HostCommand, 'setting' | 'alert_only_mode'>;

export function isSettingCommand(type: HostCommand): type is SettingCommand {
  return type === 'setting' || type === 'alert_only_mode';
}
