import type { Agent } from '@redoubt/shared-contracts/agents';
import { Button, Loaded, useForm, useHost } from '@redoubt/shared-ui';
import { Dialog, FormDialog, useChange, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useCustomerNames } from '../../data';
import { describeAgents } from './agent-name';
import { UpgradePreview } from './UpgradePreview';

interface UpgradeDialogProps {
  agents: readonly Agent[];
  onClose: () => void;
}

/** Starts a rollout of one stage, so that chosen agents get the same checks and the same progress page. */
export function UpgradeDialog({ agents, onClose }: UpgradeDialogProps): ReactElement {
  const { navigate } = useHost();
  const change = useChange('rollout');
  const customers = useCustomerNames(agents);
  const query = { scope: 'managed' } as const;
  const body = { agent_ids: agents.map(({ entity_id }) => entity_id), stages: [100] };
  const preview = useRead(
    { method: 'POST', path: '/rollouts/preview', query, body, quiet: true },
    [],
    { dropWhenUnused: true },
  );
  const form = useForm({
    initial: {},
    async onSubmit() {
      const version = preview.data?.version;
      const { entity_id } = await change({ path: '/rollouts', query, body: { ...body, version } });
      navigate(`/agents/upgrades/${entity_id}`);
    },
  });

  const dialog = { title: `Upgrade ${describeAgents(agents)}?`, onClose };
  if (!preview.data?.included || preview.data.refusal) {
    return (
      <Dialog {...dialog} actions={<Button onClick={onClose}>Close</Button>}>
        <Loaded source={preview} failed="The agents could not be checked">
          {(loaded) => <UpgradePreview preview={loaded} />}
        </Loaded>
      </Dialog>
    );
  }
  return (
    <FormDialog {...dialog} form={form} submitLabel="Upgrade">
      <UpgradePreview preview={preview.data} />
      <span>
        For {customers}. Each agent restarts and runs a drill. If the new one fails, the old one
        returns by itself, and the upgrades that have not begun are held back.
      </span>
    </FormDialog>
  );
}
