/** What can be done to agents, for one in the drawer and for a selection alike. */
import type { Agent } from '@redoubt/shared-contracts/agents';
import type { ProcessCommandType } from '@redoubt/shared-contracts/commands';
import { isWindowsAgent } from '@redoubt/shared-contracts/windows';
import { useOrganization, useSession } from '@redoubt/shared-ui';
import { ActionMenu, MenuDivider, MenuItem } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { EFFECTS, type HostCommand } from '../command-dialogs/host-commands';
import { HostCommandDialog } from '../command-dialogs/HostCommandDialog';
import { OrganizationCommandDialog } from '../command-dialogs/OrganizationCommandDialog';
import { ProcessDialog } from '../command-dialogs/ProcessDialog';
import { COMMAND_NAMES } from '../command-wording';
import { UpgradeDialog } from './UpgradeDialog';
import { RevokeDialog } from './RevokeDialog';
import { agentName } from './agent-name';
import { RenameDialog, TagDialog } from './label-dialogs';

export type AgentTask =
  /** Without agents, for the whole organization. */
  | { kind: 'command'; type: HostCommand; agents?: readonly Agent[] }
  | {
      kind: 'process';
      type: ProcessCommandType;
      agent: Agent;
      process: Agent['suspended_processes'][number];
    }
  | { kind: 'rename'; agent: Agent }
  | { kind: 'tag' | 'upgrade' | 'revoke' | 'remove'; agents: readonly Agent[] };

interface CommandItemsProps {
  offers: (type: HostCommand) => boolean;
  onChoose: (type: HostCommand) => void;
}

export function CommandItems({ offers, onChoose }: CommandItemsProps): ReactElement[] {
  return (Object.keys(EFFECTS) as HostCommand[]).filter(offers).map((type) => (
    <MenuItem key={type} onClick={() => onChoose(type)}>
      {COMMAND_NAMES[type]}…
    </MenuItem>
  ));
}

/** What an action receives: the agent in the drawer, or the selected agents. */
export interface AgentActionProps {
  agents: readonly Agent[];
  small?: boolean;
  onTask: (task: AgentTask) => void;
}

export function AgentCommandMenu({ agents, small, onTask }: AgentActionProps): ReactNode {
  const supporting = (type: HostCommand): Agent[] =>
    agents.filter(({ commands }) => commands.includes(type));
  if (!agents.some(({ commands }) => commands.length > 0)) return null;
  return (
    <ActionMenu label="Command" small={small}>
      <CommandItems
        offers={(type) => supporting(type).length > 0}
        onChoose={(type) => onTask({ kind: 'command', type, agents: supporting(type) })}
      />
      {agents.some(isWindowsAgent) && (
        <MenuItem disabled>Isolation is not offered on Windows</MenuItem>
      )}
    </ActionMenu>
  );
}

export function AgentManageMenu({ agents, small, onTask }: AgentActionProps): ReactElement {
  const administered = useSession()
    .organizations.filter(({ role }) => role === 'admin')
    .map(({ entity_id }) => entity_id);
  const isAdmin = agents.every((agent) => administered.includes(agent.organization_id));
  const mayUpgrade = useOrganization().role === 'admin' && agents.some(({ outdated }) => outdated);
  const only = agents.length === 1 ? agents[0] : undefined;
  return (
    <ActionMenu label="Manage" small={small}>
      {only && <MenuItem onClick={() => onTask({ kind: 'rename', agent: only })}>Rename…</MenuItem>}
      <MenuItem onClick={() => onTask({ kind: 'tag', agents })}>Tags…</MenuItem>
      {mayUpgrade && (
        <MenuItem onClick={() => onTask({ kind: 'upgrade', agents })}>Upgrade…</MenuItem>
      )}
      {isAdmin && (
        <>
          <MenuDivider />
          {agents.some(({ status }) => status !== 'revoked') && (
            <MenuItem onClick={() => onTask({ kind: 'revoke', agents })}>Revoke…</MenuItem>
          )}
          <MenuItem onClick={() => onTask({ kind: 'remove', agents })}>Remove…</MenuItem>
        </>
      )}
    </ActionMenu>
  );
}

interface TaskDialogProps {
  task: AgentTask;
  onRemoved: (agents: readonly Agent[]) => void;
  onClose: () => void;
}

export function TaskDialog({ task, onRemoved, onClose }: TaskDialogProps): ReactElement {
  const hostOf = (
    agent: Agent,
  ): { organization_id: string; agent_id: string; hostname: string } => ({
    organization_id: agent.organization_id,
    agent_id: agent.entity_id,
    hostname: agentName(agent),
  });
  switch (task.kind) {
    case 'command': {
      if (!task.agents) return <OrganizationCommandDialog type={task.type} onClose={onClose} />;

      return (
        <HostCommandDialog
          type={task.type}
          hosts={task.agents.map((agent) => ({ ...hostOf(agent), settings: agent.settings }))}
          onClose={onClose}
        />
      );
    }
    case 'process':
      return (
        <ProcessDialog
          type={task.type}
          processes={[{ ...task.process, ...hostOf(task.agent) }]}
          onClose={onClose}
        />
      );
    case 'rename':
      return <RenameDialog agent={task.agent} onClose={onClose} />;
    case 'tag':
      return <TagDialog agents={task.agents} onClose={onClose} />;
    case 'upgrade':
      return <UpgradeDialog agents={task.agents} onClose={onClose} />;
    default:
      return (
        <RevokeDialog
          remove={task.kind === 'remove'}
          agents={task.agents}
          onRemoved={onRemoved}
          onClose={onClose}
        />
      );
  }
}
