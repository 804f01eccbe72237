import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import type { AgentRollout, RolloutHost } from '@redoubt/shared-contracts/rollouts';
import { useColumns, type ListColumn } from '@redoubt/shared-screens/data';
import { EmptyState } from '@redoubt/shared-ui';
import { DataTable, FilterBar, Pager, Time, useList, usePaged } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import * as column from './host-columns';
import { HOST_STATES, optionsOf, StateMark } from './states';

/** No live event is sent when a waiting host goes offline. */
const POLLING = { everyMs: 30_000 };

const COLUMNS: ListColumn<RolloutHost>[] = [
  {
    id: 'state',
    header: 'State',
    width: 116,
    cell: ({ state }) => <StateMark {...HOST_STATES[state]} />,
  },
  column.host,
  column.customer,
  column.stage,
  column.version,
  column.reason,
  {
    id: 'ended_at',
    header: 'Ended',
    width: 104,
    optional: 5,
    cell: ({ ended_at }) => ended_at && <Time value={ended_at} />,
  },
];

const empty = (
  <EmptyState icon={<DesktopRegular />} title="No hosts">
    Its hosts belong to customers that were deleted, or that you no longer manage.
  </EmptyState>
);

export function RolloutHosts({
  rollout: { entity_id, stages },
}: {
  rollout: AgentRollout;
}): ReactElement {
  const list = useList({ by: 'state', descending: false }, [
    { type: 'select', key: 'state', label: 'State', options: optionsOf(HOST_STATES) },
    {
      type: 'select',
      key: 'stage',
      label: 'Stage',
      options: stages.map((_, index) => ({ value: `${index + 1}`, label: `${index + 1}` })),
    },
  ]);
  const query = { scope: 'managed', rollout_id: entity_id } as const;
  const hosts = usePaged(list, { path: '/rollouts/hosts', query }, ['rollout'], POLLING);
  return (
    <>
      <FilterBar list={list} searchLabel="Search hosts" />
      <DataTable
        label="Hosts"
        live
        columns={useColumns(COLUMNS)}
        rows={hosts.data}
        source={hosts}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={hosts.total} />
    </>
  );
}
