import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { DismissCircleRegular } from '@fluentui/react-icons/svg/dismiss-circle';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import { clientName } from '@redoubt/shared-contracts/alert-labels';
import type {
  Command,
  CommandState as State,
  CommandType,
} from '@redoubt/shared-contracts/commands';
import type { SettingValue } from '@redoubt/shared-contracts/settings';
import { plural, printable, Status, type Tone } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

export const COMMAND_NAMES: Record<CommandType, string> = {
  alert_only_mode: 'Alert-only mode',
  setting: 'Setting',
  suspend: 'Suspend',
  resume: 'Resume',
  kill: 'Kill',
  collect_diagnostics: 'Collect diagnostics',
  run_drill: 'Run a drill',
  restart: 'Restart the agent',
  isolate: 'Isolate',
  release: 'Release',
  resume_client: 'Resume client',
  block_address: 'Block address',
  unblock_address: 'Unblock address',
  restore_files: 'Restore files',
  upgrade: 'Upgrade the agent',
};

export const COMMAND_STATES: Record<State, { label: string; tone: Tone; icon: ReactElement }> = {
  pending: { label: 'Pending', tone: 'neutral', icon: <ClockRegular /> },
  delivered: { label: 'Delivered', tone: 'neutral', icon: <ClockRegular /> },
  running: { label: 'Running', tone: 'neutral', icon: <ClockRegular /> },
  done: { label: 'Done', tone: 'good', icon: <CheckmarkCircleFilled /> },
  failed: { label: 'Failed', tone: 'warning', icon: <WarningFilled /> },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: <DismissCircleRegular /> },
  expired: { label: 'Expired', tone: 'caution', icon: <WarningFilled /> },
};

export function CommandState({ state }: { state: State }): ReactElement {
  const { label, ...style } = COMMAND_STATES[state];
  return <Status {...style}>{label}</Status>;
}

export function valueText(value: SettingValue | null | undefined): string {
  if (value === null || value === undefined) return "the organization's";
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return [value].flat().join(', ') || 'none';
}

/** A script is shown under its own name, not its interpreter's. */
export function processLabel(process: { name?: string; script_name?: string | null }): string {
  return process.script_name ?? process.name ?? 'process';
}

/** "Kill locker (4321)". */
export function describeCommand({
  command_type,
  data,
}: Pick<Command, 'command_type' | 'data'>): string {
  const name = COMMAND_NAMES[command_type];
  if (data.pid) return printable(`${name} ${data.name ?? 'process'} (${data.pid})`);
  if (data.key)
    return printable(
      `Set ${data.key.replace('alert_only', 'alert-only').replaceAll('_', ' ')}: ${valueText(data.value)}`,
    );
  if (data.version) return `${name} to ${data.version}`;
  if (data.paths) return `Restore ${plural(data.paths.length, 'file')}`;
  if (data.folder) return printable(`${name} in ${data.folder}`);
  const { address, user, minutes } = data;
  const named = address ? printable(`${name} ${clientName({ address, user })}`) : name;
  if (minutes) return `${named} for ${minutes} min`;
  return data.kind ? `${name}: ${data.kind}` : named;
}
