import { commandCapability } from '@redoubt/shared-contracts/agent-protocol';
import { commandType, type CommandType } from '@redoubt/shared-contracts/commands';
import {
  WINDOWS,
  WINDOWS_NO_COPIES,
  WINDOWS_NO_ISOLATION,
} from '@redoubt/shared-contracts/windows';
import type { Row } from '../../core/database/tables';

type Recipient = Pick<Row<'agents'>, 'source' | 'platform' | 'capabilities' | 'revoked_at'>;

/** These change the policy, which every agent follows. They are never delivered themselves. */
export const POLICY_COMMANDS: CommandType[] = ['alert_only_mode', 'setting'];

const FIREWALL_COMMANDS: CommandType[] = ['isolate', 'release', 'block_address', 'unblock_address'];

export const MONITOR_ONLY = 'The host is monitor-only: it has no agent to take a command.';

/** Why the agent cannot be sent a command of this type, if it cannot. */
export function whyNotOffered(agent: Recipient, type: CommandType): string | undefined {
  if (agent.source !== 'agent') return MONITOR_ONLY;
  if (agent.revoked_at) return 'The agent is revoked.';
  if (POLICY_COMMANDS.includes(type)) return undefined;
  if (agent.platform === WINDOWS) {
    if (FIREWALL_COMMANDS.includes(type)) return WINDOWS_NO_ISOLATION;
    if (type === 'restore_files') return `${WINDOWS_NO_COPIES.cause} ${WINDOWS_NO_COPIES.cure}`;
  }
  if (agent.capabilities.includes(commandCapability(type))) return undefined;
  if (type === 'restore_files')
    return 'The agent cannot restore files: it is too old, or cannot keep copies on its host.';
  if (type === 'upgrade') {
    return 'The agent is too old to upgrade itself, or was not installed with --allow-upgrade. Run the installer on the host.';
  }
  // One that can isolate and cannot block is too old.
  const mayUseFirewall = agent.capabilities.includes(commandCapability('isolate'));
  return FIREWALL_COMMANDS.includes(type) && !mayUseFirewall
    ? 'The agent was not installed with --allow-isolation, or cannot use nftables.'
    : `The agent does not offer ${type}. Upgrade it from Downloads.`;
}

export function commandsOffered(agent: Recipient): CommandType[] {
  return commandType.options.filter((type) => !whyNotOffered(agent, type));
}
