import { AddRegular } from '@fluentui/react-icons/svg/add';
import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { AppLink, EmptyState, Muted, useOrganization } from '@redoubt/shared-ui';
import {
  ActionMenu,
  DataTable,
  FilterBar,
  formatCount,
  Page,
  Pager,
  SelectionBar,
  useDownload,
  useList,
  usePaged,
  useRead,
  useSelection,
  WithDrawer,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import {
  ExportButton,
  exportQuery,
  ScopeSelect,
  useCanAct,
  useColumns,
  useScope,
  useVariant,
} from '../../data';
import { FleetTabs } from '../navigation/FleetTabs';
import { StillSuspended } from '../response/suspended';
import { agentFilters } from './agent-filters';
import { agentName } from './agent-name';
import { CommandItems, TaskDialog, type AgentTask } from './agent-tasks';
import { AgentDrawer } from './AgentDrawer';
import type { AgentListDefinition } from './definition';
import { KeepCopiesOffer } from './KeepCopiesOffer';

/** No live event is sent when an agent becomes late. */
const POLLING = { everyMs: 30_000 };

const empty = (
  <EmptyState icon={<DesktopRegular />} title="No agents yet">
    An agent watches a host&apos;s folders and reports here.{' '}
    <AppLink inline to="/downloads">
      Get the command that starts one.
    </AppLink>
  </EmptyState>
);

export function AgentList({ definition }: { definition: AgentListDefinition }): ReactElement {
  const { prefix, kind } = useVariant();
  const { role } = useOrganization();
  const canAct = useCanAct();
  const scope = useScope();
  const path = `${prefix}/agents` as const;
  const tags = useRead({ path: `${path}/tags`, query: { scope }, quiet: true }, ['agent']).data;
  const inUse = useRead({ path: `${path}/versions`, query: { scope }, quiet: true }, [
    'agent',
  ]).data;
  const filters = agentFilters(tags ?? [], inUse?.versions ?? []);
  const list = useList({ by: 'hostname', descending: false }, filters);
  const agents = usePaged(
    list,
    { path, query: { scope } },
    ['agent', 'poll', kind('alert')],
    POLLING,
  );
  const all = useRead({ path: `${path}/count`, query: { scope }, quiet: true }, ['agent']).data;
  const online = useRead(
    { path: `${path}/count`, query: { scope, status: 'online' }, quiet: true },
    ['agent', 'poll'],
    POLLING,
  ).data;
  const selection = useSelection<Agent>([list.filterQuery, scope]);
  // The selection holds snapshots, but a form must start from the current values.
  const selected = selection.items.map(
    (item) => agents.data?.find(({ entity_id }) => entity_id === item.entity_id) ?? item,
  );
  const columns = useColumns(definition.columns);
  const download = useDownload();
  const [task, setTask] = useState<AgentTask>();

  function onRemoved(removed: readonly Agent[]): void {
    selection.set(removed, false);
    if (removed.some(({ entity_id }) => entity_id === list.openId)) list.open(null);
  }
  const actions = !list.openId && (
    <>
      <ScopeSelect list={list} />
      {role === 'admin' && (
        <AppLink to="/downloads" button="primary" icon={<AddRegular />}>
          Connect an agent
        </AppLink>
      )}
    </>
  );
  return (
    <WithDrawer>
      <Page title={definition.title} actions={actions}>
        <FleetTabs />
        <KeepCopiesOffer />
        <FilterBar list={list} searchLabel="Search agents">
          {!list.openId && all && online && (
            <Muted>
              {formatCount(online.total)} of {formatCount(all.total)} online
            </Muted>
          )}
          {/* It applies to one organization, so a list of all customers does not offer it. */}
          {role !== 'viewer' && scope === 'organization' && (
            <ActionMenu label="Command to all">
              <CommandItems
                onChoose={(type) => setTask({ kind: 'command', type })}
                offers={(type) =>
                  role === 'admin' || !['alert_only_mode', 'setting', 'isolate'].includes(type)
                }
              />
            </ActionMenu>
          )}
          <ExportButton
            busy={download.busy}
            onClick={() =>
              download.start('agents.csv', {
                path: `${path}/export`,
                query: { ...exportQuery(list), scope },
                file: true,
              })
            }
          />
        </FilterBar>
        <DataTable
          key={scope}
          label="Agents"
          live
          columns={columns}
          rows={agents.data}
          source={agents}
          list={list}
          empty={empty}
          onOpen={(agent) => list.open(agent.entity_id)}
          nameOf={agentName}
          selection={agents.data?.some(canAct) ? selection : undefined}
          keys={{}}
        />
        <SelectionBar selection={selection}>
          {definition.actions.map((Action, index) => (
            <Action key={index} small agents={selected} onTask={setTask} />
          ))}
        </SelectionBar>
        <Pager list={list} total={agents.total} />
        {!list.url.has('condition') && <StillSuspended scope={scope} />}
      </Page>
      {list.openId && (
        <AgentDrawer
          id={list.openId}
          definition={definition}
          onTask={setTask}
          onClose={() => list.open(null)}
        />
      )}
      {task && <TaskDialog task={task} onRemoved={onRemoved} onClose={() => setTask(undefined)} />}
    </WithDrawer>
  );
}
