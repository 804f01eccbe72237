import { AlertRegular } from '@fluentui/react-icons/svg/alert';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { NotificationChannel } from '@redoubt/shared-contracts/notifications';
import {
  EmptyState,
  ignoreReportedError,
  Muted,
  Row,
  tokens,
  useOrganization,
} from '@redoubt/shared-ui';
import {
  ConfirmDialog,
  DataTable,
  MenuItem,
  RowMenu,
  Status,
  useChange,
  useRead,
  type Column,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { styled } from 'styled-components';
import { destination, escalatingTo, escalationOf, KINDS, topics } from './channel-words';
import { CHANNELS } from './paths';
import { TestButton } from './TestButton';

/** The list is short, so its rows may grow. */
const Wrapped = styled.div`
  padding: ${tokens.spacingVerticalXS} 0;
  white-space: normal;
  overflow-wrap: anywhere;
`;

/** Its own steps or, without any, the channels whose step it is. */
function Escalation({
  channel,
  all,
}: {
  channel: NotificationChannel;
  all: NotificationChannel[];
}): ReactNode {
  const steps = escalationOf(channel, all);
  if (steps) return <Wrapped>{steps}</Wrapped>;
  const from = escalatingTo(channel, all)
    .map(({ label }) => label)
    .join(', ');
  if (from)
    return (
      <Wrapped>
        <Muted>a step of {from}</Muted>
      </Wrapped>
    );
  return (
    channel.follows === 'escalations' && (
      <Status
        tone="caution"
        icon={<WarningFilled />}
        title="Add it as a step to a channel that follows incidents."
      >
        Nothing leads here
      </Status>
    )
  );
}

export function Channels({
  onChange,
}: {
  onChange: (channel: NotificationChannel) => void;
}): ReactElement {
  const { name, role } = useOrganization();
  const source = useRead({ path: CHANNELS }, ['notification']);
  const all = source.data ?? [];
  const change = useChange('notification');
  const [removing, setRemoving] = useState<NotificationChannel>();
  const toggle = ({ entity_id, enabled }: NotificationChannel): void =>
    void change({ method: 'PUT', path: CHANNELS, body: { entity_id, enabled: !enabled } }).catch(
      ignoreReportedError,
    );

  const actions = (channel: NotificationChannel): ReactElement | false =>
    role === 'admin' && (
      <Row $nowrap $gap="none">
        <TestButton channel={channel} />
        <RowMenu name={channel.label}>
          <MenuItem onClick={() => onChange(channel)}>Change…</MenuItem>
          <MenuItem onClick={() => toggle(channel)}>
            {channel.enabled ? 'Pause' : 'Turn on'}
          </MenuItem>
          <MenuItem onClick={() => setRemoving(channel)}>Remove…</MenuItem>
        </RowMenu>
      </Row>
    );
  const columns: Column<NotificationChannel>[] = [
    {
      id: 'label',
      header: 'Name',
      width: 130,
      grow: true,
      tight: { width: 100 },
      cell: ({ label, enabled }) => (
        <Wrapped>
          <strong>{label}</strong> {!enabled && <Muted>paused</Muted>}
        </Wrapped>
      ),
    },
    { id: 'kind', header: 'Kind', width: 96, optional: 3, cell: ({ kind }) => KINDS[kind] },
    {
      id: 'to',
      header: 'To',
      width: 180,
      grow: true,
      optional: 2,
      cell: (channel) => <span title={destination(channel)}>{destination(channel)}</span>,
    },
    {
      id: 'topics',
      header: 'Tells of',
      width: 210,
      grow: true,
      tight: { width: 130 },
      cell: (channel) => <Wrapped>{topics(channel)}</Wrapped>,
    },
    {
      id: 'escalation',
      header: 'Escalation',
      width: 200,
      grow: true,
      optional: 1,
      cell: (channel) => <Escalation channel={channel} all={all} />,
    },
    { id: 'actions', header: 'Actions', width: 120, unlabelled: true, cell: actions },
  ];
  const followsIncidents = all.some(({ follows }) => follows !== 'alerts');
  const empty = (
    <EmptyState icon={<AlertRegular />} title="No channel is set up">
      {role === 'admin' ? 'Add one' : 'An admin can add one'}, so that an alert for {name} reaches
      someone who is not looking at the console.
    </EmptyState>
  );
  return (
    <>
      <DataTable
        label="Channels"
        columns={columns.filter(({ id }) => id !== 'escalation' || followsIncidents)}
        rows={source.data}
        source={source}
        empty={empty}
      />
      {removing && (
        <ConfirmDialog
          title={`Remove ${removing.label}?`}
          confirmLabel="Remove"
          onConfirm={() =>
            change({
              method: 'DELETE',
              path: CHANNELS,
              body: { entity_id: removing.entity_id },
              quiet: true,
            })
          }
          onClose={() => setRemoving(undefined)}
        >
          It will send no more news of {name}. It goes to: {destination(removing)}.
        </ConfirmDialog>
      )}
    </>
  );
}
