import { AddRegular } from '@fluentui/react-icons/svg/add';
import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import {
  AGENT_FILTERS,
  AGENT_SORT,
  agentColumns,
  AgentDrawer,
} from '@redoubt/shared-screens/agents';
import { AppLink, EmptyState, Muted, useOrganization } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  formatCount,
  Page,
  Pager,
  useList,
  WithDrawer,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { api } from '../api';

/** An agent that falls silent sends no push. */
const RECHECK = { pollingInterval: 30_000 };
const COLUMNS = agentColumns('/alerts');

const connect = (
  <AppLink to="/downloads" button="primary" icon={<AddRegular />}>
    Connect an agent
  </AppLink>
);

const empty = (
  <EmptyState icon={<DesktopRegular />} title="No agents yet">
    An agent watches a host&apos;s folders and reports here.{' '}
    <AppLink inline to="/downloads">
      Get the command that starts one.
    </AppLink>
  </EmptyState>
);

export function Agents(): ReactElement {
  const { role } = useOrganization();
  const list = useList(AGENT_SORT, AGENT_FILTERS);
  const agents = api.useAgentsQuery(list.pageQuery, RECHECK);
  const matching = api.useAgentCountQuery(list.filterQuery, RECHECK).currentData?.total;
  const all = api.useAgentCountQuery({}).data;
  const online = api.useAgentCountQuery({ status: 'online' }, RECHECK).data;
  const open = agents.currentData?.find(({ entity_id }) => entity_id === list.openId);
  const summary = all && online && (
    <Muted>
      {formatCount(online.total)} of {formatCount(all.total)} online
    </Muted>
  );

  return (
    <WithDrawer>
      <Page title="Agents" summary={summary} actions={role === 'admin' && connect}>
        <FilterBar list={list} searchLabel="Search agents" />
        <DataTable
          label="Agents"
          live
          columns={COLUMNS}
          rows={agents.currentData}
          source={agents}
          list={list}
          empty={empty}
          onOpen={(agent) => list.open(agent.entity_id)}
        />
        <Pager list={list} total={matching} />
      </Page>
      {open && (
        <AgentDrawer
          agent={open}
          onClose={() => list.open(null)}
          actions={
            <AppLink to={`/alerts?agent_id=${open.entity_id}`} button="secondary">
              See its alerts
            </AppLink>
          }
        />
      )}
    </WithDrawer>
  );
}
