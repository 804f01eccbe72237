import { HistoryRegular } from '@fluentui/react-icons/svg/history';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import {
  ALERT_FILTERS,
  ALERT_SORT,
  alertColumns,
  AlertStateTabs,
  NoOpenAlerts,
} from '@redoubt/shared-screens/alerts';
import { Button, EmptyState, useOrganization } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  Page,
  Pager,
  useList,
  WithDrawer,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { api } from '../api';
import { OpenAlert } from './OpenAlert';
import { useTriage } from './use-triage';

/** An agent that falls silent sends no push. */
const AGENT_RECOUNT = { pollingInterval: 60_000, refetchOnMountOrArgChange: true };

function NothingOpen(): ReactElement {
  const all = api.useAgentCountQuery({}, AGENT_RECOUNT).data;
  const online = api.useAgentCountQuery({ status: 'online' }, AGENT_RECOUNT).data;
  return <NoOpenAlerts agents={all && online && { total: all.total, online: online.total }} />;
}

const nothingDismissed = (
  <EmptyState icon={<HistoryRegular />} title="Nothing has been dismissed">
    Dismissed alerts are kept here, and can be reopened.
  </EmptyState>
);

export function Alerts(): ReactElement {
  const { role } = useOrganization();
  const list = useList(ALERT_SORT, ALERT_FILTERS);
  const dismissed = list.url.get('dismissed') === 'true';
  const groups = api.useGroupsQuery({ ...list.pageQuery, dismissed });
  const counts = {
    open: api.useGroupCountQuery({ ...list.filterQuery, dismissed: false }).currentData?.total,
    dismissed: api.useGroupCountQuery({ ...list.filterQuery, dismissed: true }).currentData?.total,
  };
  const triage = useTriage(groups.currentData);

  function toggle(group: AlertGroup): void {
    void triage.toggle(group);
    if (list.openId === group.entity_id) list.open(null);
  }

  const columns = alertColumns(
    (group) =>
      role !== 'viewer' && (
        <Button size="small" appearance="subtle" onClick={() => toggle(group)}>
          {group.dismissed ? 'Reopen' : 'Dismiss'}
        </Button>
      ),
  );
  const tabs = (
    <AlertStateTabs
      dismissed={dismissed}
      counts={counts}
      onChange={(to) => list.narrow({ dismissed: to ? 'true' : null, open: null })}
    />
  );

  return (
    <WithDrawer>
      <Page title="Alerts" summary={tabs}>
        <FilterBar list={list} searchLabel="Search alerts" />
        <DataTable
          key={String(dismissed)}
          label="Alerts"
          live
          columns={columns}
          rows={groups.currentData}
          hidden={triage.moved}
          source={groups}
          list={list}
          empty={dismissed ? nothingDismissed : <NothingOpen />}
          onOpen={(group) => list.open(group.entity_id)}
        />
        <Pager list={list} total={dismissed ? counts.dismissed : counts.open} />
      </Page>
      {list.openId && (
        <OpenAlert id={list.openId} onToggle={toggle} onClose={() => list.open(null)} />
      )}
    </WithDrawer>
  );
}
