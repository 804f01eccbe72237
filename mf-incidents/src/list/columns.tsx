import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { Incident } from '@redoubt/shared-contracts/incidents';
import { customerColumn, withTooltip, type ListColumn } from '@redoubt/shared-screens/data';
import { Severity } from '@redoubt/shared-screens/triage';
import { Clipped, Muted, Stack } from '@redoubt/shared-ui';
import { formatCount, printable, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { State, TimeLeft } from '../story/status';

function Title({ incident: { number, title } }: { incident: Incident }): ReactElement {
  return (
    <Clipped title={printable(title)}>
      <Muted>#{number}</Muted> <strong>{printable(title)}</strong>
    </Clipped>
  );
}

export const COLUMNS: ListColumn<Incident>[] = [
  {
    id: 'severity',
    header: 'Severity',
    width: 96,
    sort: 'descending',
    cell: ({ severity }) => <Severity level={severity} />,
  },
  { ...customerColumn, sort: 'ascending' },
  {
    id: 'title',
    header: 'Incident',
    width: 250,
    grow: true,
    cell: (incident) => <Title incident={incident} />,
  },
  { id: 'state', header: 'State', width: 148, cell: ({ state }) => <State state={state} /> },
  {
    id: 'urgency',
    header: 'Time left',
    width: 244,
    sort: 'descending',
    cell: (incident) =>
      incident.verdict && incident.closed_at ? (
        <Muted>{VERDICT_LABELS[incident.verdict]}</Muted>
      ) : (
        <TimeLeft incident={incident} />
      ),
  },
  {
    id: 'host_count',
    header: 'Contained',
    width: 104,
    sort: 'descending',
    optional: 1,
    cell: ({ contained_host_count, host_count }) =>
      `${formatCount(contained_host_count)} of ${formatCount(host_count)}`,
  },
  {
    id: 'account',
    header: 'Account',
    width: 110,
    grow: true,
    optional: 4,
    cell: ({ account }) => withTooltip(account && printable(account)),
  },
  {
    id: 'owner',
    header: 'Owner',
    width: 100,
    optional: 2,
    cell: ({ owner_name }) => withTooltip(owner_name),
  },
  {
    id: 'opened_at',
    header: 'Opened',
    width: 104,
    sort: 'descending',
    optional: 3,
    cell: ({ opened_at }) => <Time value={opened_at} />,
  },
];

export const PHONE_COLUMNS: ListColumn<Incident>[] = [
  {
    id: 'severity',
    header: 'Severity',
    unlabelled: true,
    width: 32,
    cell: ({ severity }) => <Severity level={severity} iconOnly />,
  },
  {
    id: 'urgency',
    header: 'Incident',
    width: 200,
    grow: true,
    sort: 'descending',
    cell: (incident, { scope }) => (
      <Stack $gap="none" style={{ paddingBlock: 4 }}>
        <Title incident={incident} />
        {scope === 'managed' && <Clipped>{incident.organization_name}</Clipped>}
        {incident.due_at ? <TimeLeft incident={incident} /> : <State state={incident.state} />}
      </Stack>
    ),
  },
];
