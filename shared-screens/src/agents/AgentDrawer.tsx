import type { Agent } from '@redoubt/shared-contracts/agents';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { LiveKind } from '@redoubt/shared-contracts/live';
import type { CrashLog, SuspiciousProcess } from '@redoubt/shared-contracts/logs';
import { AppLink, Caption, Loaded, Muted, Stack, useSession } from '@redoubt/shared-ui';
import {
  DetailDrawer,
  DrawerSection,
  printable,
  Tab,
  TabList,
  Time,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import { Severity } from '../alerts/Severity';
import { CommandLines } from '../commands';
import { useCanAct, useRead, useScope, useVariant } from '../data';
import { Line, Lines } from '../lists';
import { MetricCharts } from '../metrics/MetricCharts';
import { nameOf } from './agent-columns';
import { AgentMenus, type AgentTask } from './agent-tasks';
import { AgentOverview } from './AgentOverview';
import { isGone, LoadedAgent } from './LoadedAgent';
import { MonitoredOverview } from './MonitoredOverview';

const LATEST = 10;
const PARTS = ['Overview', 'Alerts', 'Commands', 'Logs', 'Metrics'];
const MONITORED_PARTS = ['Overview', 'Alerts', 'Logs'];

interface LatestProps<Row> {
  agent: Agent;
  title: string;
  path: string;
  /** The screen that has them all. */
  screen: string;
  follows: LiveKind;
  children: (row: Row, link: string) => ReactNode;
}

function Latest<Row extends { entity_id: string }>({
  agent,
  title,
  path,
  screen,
  follows,
  children,
}: LatestProps<Row>): ReactElement {
  const { name, label, prefix } = useVariant();
  const customer = useSession().organizations.find(
    ({ entity_id }) => entity_id === agent.organization_id,
  );
  const isOff = follows !== 'crash_log' && customer?.variants.includes(name) === false;
  const source = useRead<Row[]>(
    !isOff && {
      path: prefix + path,
      organization: agent.organization_id,
      query: { agent_id: agent.entity_id, per_page: LATEST },
    },
    [follows],
  );
  if (isOff)
    return (
      <Muted>
        {label} detection is turned off for {customer.name}.
      </Muted>
    );
  const all = `${prefix}${screen}?org=${agent.organization_id}&agent_id=${agent.entity_id}`;
  return (
    <DrawerSection title={title}>
      <Loaded source={source} failed={`${title} could not be loaded`}>
        {(rows) =>
          rows.length === 0 ? (
            <Muted>None.</Muted>
          ) : (
            <Lines aria-label={title}>
              {rows.map((row) => (
                <Line key={row.entity_id}>{children(row, `${all}&open=${row.entity_id}`)}</Line>
              ))}
            </Lines>
          )
        }
      </Loaded>
      {source.data?.length !== 0 && <AppLink to={all}>See all</AppLink>}
    </DrawerSection>
  );
}

function entry(text: string, link: string, at: string): ReactElement {
  return (
    <>
      <AppLink to={link}>{printable(text)}</AppLink>
      <Caption>
        <Time value={at} />
      </Caption>
    </>
  );
}

function Part({ part, agent }: { part: string; agent: Agent }): ReactNode {
  const { prefix, kind } = useVariant();
  const { entity_id: agent_id, organization_id: organization } = agent;
  switch (part) {
    case 'Alerts':
      return (
        <Latest<AlertGroup>
          agent={agent}
          title="Open alerts"
          path="/alerts/grouped/paginated"
          screen="/alerts"
          follows={kind('alert')}
        >
          {(alert, link) => (
            <>
              <Severity level={alert.severity} />
              {entry(alert.summary, link, alert.last_seen)}
            </>
          )}
        </Latest>
      );
    case 'Commands':
      return (
        <CommandLines
          title="Commands"
          organization={organization}
          filter={{ agent_id }}
          empty={<Muted>It has been sent no command.</Muted>}
        />
      );
    case 'Logs':
      return (
        <>
          <Latest<SuspiciousProcess>
            agent={agent}
            title="Suspicious processes"
            path="/suspicious_process"
            screen="/suspicious-processes"
            follows={kind('suspicious_process')}
          >
            {(row, link) => entry(row.summary, link, row.received_at)}
          </Latest>
          {agent.source === 'agent' && (
            <Latest<CrashLog>
              agent={agent}
              title="Crash logs"
              path="/crash_logs"
              screen="/crash-logs"
              follows="crash_log"
            >
              {(row, link) => entry(row.message, link, row.received_at)}
            </Latest>
          )}
        </>
      );
    default:
      return (
        <>
          <AppLink to={`${prefix}/performance?org=${organization}&agent_id=${agent_id}`}>
            The last hour. Choose another range
          </AppLink>
          <MetricCharts agentId={agent_id} organization={organization} minutes={60} />
        </>
      );
  }
}

interface AgentDrawerProps {
  id: string;
  onTask: (task: AgentTask) => void;
  onClose: () => void;
}

export function AgentDrawer({ id, onTask, onClose }: AgentDrawerProps): ReactElement {
  const { prefix, kind } = useVariant();
  const canAct = useCanAct();
  const [chosen, setPart] = useState('Overview');
  const source = useRead<Agent>(
    {
      path: `${prefix}/agents/${encodeURIComponent(id)}`,
      query: { scope: useScope() },
      quiet: true,
    },
    ['agent', 'poll', kind('alert')],
    { everyMs: 30_000 },
  );
  const agent = isGone(source) ? undefined : source.data;
  const isMonitored = agent !== undefined && agent.source !== 'agent';
  const parts = isMonitored ? MONITORED_PARTS : PARTS;
  const part = parts.includes(chosen) ? chosen : 'Overview';
  const Overview = isMonitored ? MonitoredOverview : AgentOverview;
  function start(task: AgentTask): void {
    if (task.kind === 'command') setPart('Commands');
    onTask(task);
  }
  const mayAct = agent && canAct(agent);
  return (
    <DetailDrawer
      label="Agent details"
      title={agent ? nameOf(agent) : 'Agent'}
      actions={mayAct && <AgentMenus agents={[agent]} onTask={start} />}
      onClose={onClose}
    >
      {!isGone(source) && (
        <TabList
          size="small"
          aria-label="Parts of the agent"
          style={{ flexWrap: 'wrap' }}
          selectedValue={part}
          onTabSelect={(_event, { value }) => setPart(String(value))}
        >
          {parts.map((name) => (
            <Tab key={name} value={name}>
              {name}
            </Tab>
          ))}
        </TabList>
      )}
      <LoadedAgent source={source}>
        {(loaded) => (
          <Stack $gap="large">
            {part === 'Overview' ? (
              <Overview agent={loaded} onTask={mayAct ? start : undefined} />
            ) : (
              <Part part={part} agent={loaded} />
            )}
          </Stack>
        )}
      </LoadedAgent>
    </DetailDrawer>
  );
}
