import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ClockRegular } from '@fluentui/react-icons/svg/clock';
import { SendRegular } from '@fluentui/react-icons/svg/send';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { Delivery, DeliveryStatus } from '@redoubt/shared-contracts/notifications';
import { AppLink, EmptyState } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  Pager,
  printable,
  Status,
  Time,
  useList,
  usePaged,
  type Column,
  type FilterOf,
  type Tone,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { DELIVERIES } from './paths';

const STATES: Record<DeliveryStatus, { label: string; tone: Tone; icon: ReactElement }> = {
  waiting: { label: 'Gathering', tone: 'neutral', icon: <ClockRegular /> },
  queued: { label: 'Queued', tone: 'neutral', icon: <ClockRegular /> },
  retrying: { label: 'Retrying', tone: 'caution', icon: <WarningFilled /> },
  sent: { label: 'Sent', tone: 'good', icon: <CheckmarkCircleFilled /> },
  failed: { label: 'Failed', tone: 'warning', icon: <WarningFilled /> },
};

const FILTERS: FilterOf<typeof DELIVERIES>[] = [
  {
    type: 'select',
    key: 'status',
    label: 'State',
    options: Object.entries(STATES).map(([value, { label }]) => ({ value, label })),
  },
];

const COLUMNS: Column<Delivery>[] = [
  {
    id: 'status',
    header: 'State',
    width: 124,
    cell: ({ status, sent_to }) => (
      <Status {...STATES[status]}>
        {status === 'failed' && sent_to.length > 0 ? 'Partly sent' : STATES[status].label}
      </Status>
    ),
  },
  { id: 'channel', header: 'Channel', width: 110, optional: 2, cell: (row) => row.channel_label },
  {
    id: 'subject',
    header: 'Message',
    width: 240,
    grow: true,
    cell: ({ subject, incident_id }) => (
      <span title={subject}>
        {incident_id ? (
          <AppLink to={`/incidents/${incident_id}`}>{printable(subject)}</AppLink>
        ) : (
          printable(subject)
        )}
      </span>
    ),
  },
  {
    id: 'detail',
    header: 'Detail',
    width: 200,
    grow: true,
    optional: 1,
    cell: ({ detail }) => <span title={detail ?? undefined}>{detail}</span>,
  },
  {
    id: 'attempts',
    header: 'Attempts',
    width: 80,
    align: 'end',
    optional: 4,
    cell: (row) => row.attempts,
  },
  {
    id: 'time',
    header: 'When',
    width: 104,
    optional: 3,
    cell: (row) => <Time value={row.sent_at ?? row.due_at} />,
  },
];

const empty = (
  <EmptyState icon={<SendRegular />} title="Nothing has been sent">
    Every message is listed here, with what became of it.
  </EmptyState>
);

export function DeliveryLog(): ReactElement {
  const list = useList({ by: 'time', descending: true }, FILTERS);
  const source = usePaged(list, { path: DELIVERIES }, ['notification']);
  return (
    <>
      <FilterBar list={list} />
      <DataTable
        label="Deliveries"
        live
        columns={COLUMNS}
        rows={source.data}
        source={source}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={source.total} />
    </>
  );
}
