import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { AppLink, EmptyState } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  Page,
  Pager,
  printable,
  Time,
  useList,
  usePaged,
  type Column,
  type ServerSorted,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

const COLUMNS: (Column<Agent> & ServerSorted<Agent>)[] = [
  {
    id: 'hostname',
    header: 'Host',
    width: 160,
    grow: true,
    sort: 'ascending',
    cell: ({ hostname }) => printable(hostname),
  },
  {
    id: 'system',
    header: 'System',
    width: 160,
    grow: true,
    optional: 1,
    cell: ({ system }) => printable(system),
  },
  {
    id: 'last_poll',
    header: 'Last seen',
    width: 130,
    sort: 'descending',
    cell: ({ last_poll }) => (last_poll ? <Time value={last_poll} /> : 'Never'),
  },
];

const empty = (
  <EmptyState icon={<DesktopRegular />} title="No hosts yet">
    Install an agent from <AppLink to="/downloads">Downloads</AppLink>, and its host appears here.
  </EmptyState>
);

export function HostList(): ReactElement {
  const list = useList({ by: 'hostname', descending: false });
  // Fetched again whenever the server says that an agent has changed.
  const hosts = usePaged(list, { path: '/agents' }, ['agent']);
  return (
    <Page title="{{title}}">
      <FilterBar list={list} searchLabel="Search hosts" />
      <DataTable
        label="Hosts"
        live
        columns={COLUMNS}
        rows={hosts.data}
        source={hosts}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={hosts.total} />
    </Page>
  );
}
