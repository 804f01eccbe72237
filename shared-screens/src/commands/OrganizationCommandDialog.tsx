import type { FleetSettings } from '@redoubt/shared-contracts/agents';
import type { CommandBatch } from '@redoubt/shared-contracts/commands';
import { Button, Loaded, useHost, useOrganization } from '@redoubt/shared-ui';
import { Dialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useChange, useRead, useVariant } from '../data';
import type { HostCommand } from './host-commands';
import { CommandForm } from './CommandForm';
import { COMMAND_NAMES } from './wording';

/** A command to every agent. It leads on to the list in which each of them can be followed. */
export function OrganizationCommandDialog({
  type,
  onClose,
}: {
  type: HostCommand;
  onClose: () => void;
}): ReactElement {
  const { navigate, notify } = useHost();
  const { prefix } = useVariant();
  const { name } = useOrganization();
  const change = useChange('command', 'agent', 'organization');
  const source = useRead<FleetSettings>({ path: `${prefix}/agents/settings`, quiet: true }, [
    'organization',
  ]);

  async function send(body: object): Promise<void> {
    const { agents, batch_id } = await change<CommandBatch>({
      path: `${prefix}/command/organization`,
      body,
      quiet: true,
    });
    if (agents > 0) navigate(`${prefix}/agents/commands?scope=organization&batch_id=${batch_id}`);
    else
      notify({
        kind: 'info',
        message: `${name} has no agent yet. A setting is kept for those that come.`,
      });
  }

  if (source.data)
    return (
      <CommandForm
        type={type}
        whom={`every agent of ${name}`}
        current={source.data}
        onSend={send}
        onClose={onClose}
      />
    );
  if (!source.error) return <></>;
  return (
    <Dialog
      title={COMMAND_NAMES[type]}
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <Loaded source={source} failed="The present settings could not be loaded">
        {() => null}
      </Loaded>
    </Dialog>
  );
}
