import { ArrowCircleUpRegular } from '@fluentui/react-icons/svg/arrow-circle-up';
import type { AgentRollout } from '@redoubt/shared-contracts/rollouts';
import { forVariant, withTooltip } from '@redoubt/shared-screens/data';
import { FleetTabs } from '@redoubt/shared-screens/fleet';
import { AppLink, EmptyState, useHost, useOrganization } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  Page,
  Pager,
  Time,
  useList,
  usePaged,
  useRead,
  type Column,
  type FilterOf,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { RANSOMWARE } from '../variant';
import { describeCounts, ProgressBar } from './Progress';
import { optionsOf, ROLLOUT_STATES, StateMark } from './states';
import { Versions } from './Versions';

const FILTERS: FilterOf<'/rollouts'>[] = [
  { type: 'select', key: 'state', label: 'State', options: optionsOf(ROLLOUT_STATES) },
];

const COLUMNS: Column<AgentRollout>[] = [
  {
    id: 'state',
    header: 'State',
    width: 116,
    cell: ({ state }) => <StateMark {...ROLLOUT_STATES[state]} />,
  },
  {
    id: 'version',
    header: 'To version',
    width: 90,
    cell: ({ entity_id, version }) => (
      <AppLink to={`/agents/upgrades/${entity_id}`}>{version}</AppLink>
    ),
  },
  {
    id: 'stage',
    header: 'Stage',
    width: 70,
    optional: 3,
    cell: ({ stage, stages }) => `${stage} of ${stages.length}`,
  },
  {
    id: 'progress',
    header: 'Progress',
    width: 160,
    grow: true,
    optional: 2,
    cell: ({ hosts }) => <ProgressBar label="Progress" counts={hosts} />,
  },
  {
    id: 'hosts',
    header: 'Hosts',
    width: 140,
    grow: true,
    cell: ({ hosts }) => withTooltip(describeCounts(hosts)),
  },
  {
    id: 'started_by',
    header: 'Started by',
    width: 140,
    optional: 4,
    cell: (row) => withTooltip(row.started_by),
  },
  {
    id: 'started_at',
    header: 'Started',
    width: 104,
    optional: 1,
    cell: (row) => <Time value={row.started_at} />,
  },
];

const empty = (
  <EmptyState icon={<ArrowCircleUpRegular />} title="No rollout yet">
    A rollout upgrades old agents in stages, and halts if upgrades fail. An admin starts one here.
  </EmptyState>
);

function RolloutList(): ReactElement {
  const { navigate } = useHost();
  const { role } = useOrganization();
  const list = useList({ by: 'started_at', descending: true }, FILTERS);
  const query = { scope: 'managed' } as const;
  const rollouts = usePaged(list, { path: '/rollouts', query }, ['rollout']);
  const versions = useRead({ path: '/agents/versions', query, quiet: true }, ['agent']).data;
  const outdated = useRead(
    { path: '/agents/count', query: { ...query, condition: ['outdated'] }, quiet: true },
    ['agent', 'rollout'],
  ).data;
  const actions = role === 'admin' && (
    <AppLink to="/agents/upgrades/new" button="primary" icon={<ArrowCircleUpRegular />}>
      New rollout
    </AppLink>
  );
  return (
    <Page title="Upgrades" actions={actions}>
      <FleetTabs />
      <FilterBar list={list}>
        {versions && outdated && <Versions offered={versions.offered} outdated={outdated.total} />}
      </FilterBar>
      <DataTable
        label="Rollouts"
        live
        columns={COLUMNS}
        rows={rollouts.data}
        source={rollouts}
        list={list}
        empty={empty}
        onOpen={({ entity_id }) => navigate(`/agents/upgrades/${entity_id}`)}
      />
      <Pager list={list} total={rollouts.total} />
    </Page>
  );
}

export const RolloutsScreen = forVariant(RANSOMWARE, <RolloutList />);
