import { ShieldCheckmarkRegular } from '@fluentui/react-icons/svg/shield-checkmark';
import type { IncidentState } from '@redoubt/shared-contracts/incidents';
import {
  ScopeSelect,
  useColumns,
  useCustomerFilter,
  usePhoneWidth,
  useScope,
} from '@redoubt/shared-screens/data';
import { SEVERITY_FILTER } from '@redoubt/shared-screens/triage';
import { Button, EmptyState, Muted, useHost } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  formatCount,
  Page,
  Pager,
  Tab,
  TabList,
  useList,
  useRead,
  useRows,
  type FilterOf,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { STATES } from '../story/status';
import { COLUMNS, PHONE_COLUMNS } from './columns';
import { TargetsDialog } from './TargetsDialog';

const FILTERS: FilterOf<'/incidents'>[] = [
  SEVERITY_FILTER,
  {
    type: 'select',
    key: 'owner',
    label: 'Owner',
    options: [
      { value: 'me', label: 'Me' },
      { value: 'others', label: 'Others' },
      { value: 'nobody', label: 'Nobody' },
    ],
  },
  { type: 'dates', key: 'opened_at', label: 'Opened' },
  { type: 'link', key: 'agent_id', label: 'One host' },
];
const ALL_STATES = Object.keys(STATES) as IncidentState[];

export function IncidentList(): ReactElement {
  const { navigate } = useHost();
  const customer = useCustomerFilter() as FilterOf<'/incidents'>;
  const list = useList({ by: 'urgency', descending: true }, [customer, ...FILTERS]);
  const scope = useScope();
  const state = ALL_STATES.find((each) => each === list.url.get('state'));
  const source = useRows({ path: '/incidents', query: { ...list.pageQuery, scope, state } }, [
    'incident',
  ]);
  const counts = useRead(
    { path: '/incidents/count', query: { ...list.filterQuery, scope }, quiet: true },
    ['incident'],
  ).data;
  const countOf = (each: IncidentState | undefined): number | undefined =>
    each ? counts?.by_state[each] : counts?.total;
  const [showsTargets, showTargets] = useState(false);

  const tabs = (
    <TabList
      size="small"
      aria-label="State"
      selectedValue={state ?? 'open'}
      onTabSelect={(_event, { value }) =>
        list.narrow({ state: value === 'open' ? null : String(value) })
      }
    >
      {[undefined, ...ALL_STATES].map((each) => (
        <Tab key={each ?? 'open'} value={each ?? 'open'}>
          {each ? STATES[each].label : 'Open'}{' '}
          <Muted>{counts && formatCount(countOf(each) ?? 0)}</Muted>
        </Tab>
      ))}
    </TabList>
  );
  const actions = (
    <>
      <Button onClick={() => showTargets(true)}>Response targets…</Button>
      <ScopeSelect list={list} />
    </>
  );
  const empty = (
    <EmptyState icon={<ShieldCheckmarkRegular />} title={`No incident is ${state ?? 'open'}`}>
      The alerts of one attack become one incident here, as they arrive. Drills do not.
    </EmptyState>
  );

  return (
    <Page title="Incidents" summary={tabs} actions={actions}>
      <FilterBar list={list} searchLabel="Search hosts, accounts, programs and notes" />
      <DataTable
        key={`${scope} ${state}`}
        label="Incidents"
        live
        columns={useColumns(usePhoneWidth() ? PHONE_COLUMNS : COLUMNS)}
        rows={source.data}
        source={source}
        list={list}
        empty={empty}
        keys={{}}
        onOpen={({ entity_id }) => navigate(`/incidents/${entity_id}`)}
      />
      <Pager list={list} total={countOf(state)} />
      {showsTargets && <TargetsDialog onClose={() => showTargets(false)} />}
    </Page>
  );
}
