import type { Incident } from '@redoubt/shared-contracts/incidents';
import { Caption, TextField, useForm, useHost } from '@redoubt/shared-ui';
import {
  ChoicesField,
  ConfirmDialog,
  fold,
  FormDialog,
  plural,
  printable,
  useChange,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { DialogProps } from './dialog-props';

const MAX_LISTED = 25;
const EFFECT = 'The two incidents then stay apart, unless someone merges them.';

function useSplit(
  incident: Incident,
): (body: { agent_ids?: string[]; alert_ids?: string[] }) => Promise<void> {
  const { notify, navigate } = useHost();
  const change = useChange('incident');
  return async (body) => {
    const made = await change({
      ...callTo(incident),
      path: '/incidents/{entity_id}/split',
      body,
      quiet: true,
    });
    notify({
      kind: 'success',
      message: `Split ${plural(made.alert_count, 'alert')} off, as incident #${made.number}.`,
      action: { label: 'Open it', run: () => navigate(`/incidents/${made.entity_id}`) },
    });
  };
}

export function SplitHostsDialog({ incident, onClose }: DialogProps): ReactElement {
  const split = useSplit(incident);
  const form = useForm({
    initial: { search: '', agent_ids: [] as string[] },
    validate: ({ agent_ids }) => ({
      agent_ids: agent_ids.length === 0 && 'Choose at least one host.',
    }),
    onSubmit: ({ agent_ids }) => split({ agent_ids }).then(onClose),
  });
  const { search, agent_ids } = form.values;
  const matching = incident.hosts.filter(({ hostname }) =>
    fold(hostname).includes(fold(search.trim())),
  );
  const listed = new Set(matching.slice(0, MAX_LISTED));
  const options = incident.hosts
    .filter((host) => listed.has(host) || agent_ids.includes(host.agent_id))
    .map(({ agent_id, hostname }) => ({ value: agent_id, label: printable(hostname) }));
  return (
    <FormDialog
      title={`Split hosts off incident #${incident.number}`}
      form={form}
      submitLabel={`Split ${plural(agent_ids.length, 'host')} off`}
      onClose={onClose}
    >
      <span>Their alerts move into a new incident. {EFFECT}</span>
      {incident.hosts.length > MAX_LISTED && (
        <TextField {...form.field('search')} label="Find a host" autoComplete="off" />
      )}
      <ChoicesField {...form.field('agent_ids')} label="Hosts" options={options} />
      {matching.length > MAX_LISTED && (
        <Caption>Search for the other {matching.length - MAX_LISTED}.</Caption>
      )}
    </FormDialog>
  );
}

export function SplitAlertDialog({
  incident,
  alert,
  onClose,
}: DialogProps & { alert: { entity_id: string; summary: string } }): ReactElement {
  const split = useSplit(incident);
  return (
    <ConfirmDialog
      title={`Split an alert off incident #${incident.number}?`}
      confirmLabel="Split it off"
      harmless
      onConfirm={() => split({ alert_ids: [alert.entity_id] })}
      onClose={onClose}
    >
      <strong>{printable(alert.summary)}</strong>
      <span>It moves into a new incident. {EFFECT}</span>
    </ConfirmDialog>
  );
}
