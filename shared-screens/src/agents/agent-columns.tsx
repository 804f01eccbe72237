import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { AppLink, Muted } from '@redoubt/shared-ui';
import {
  formatCount,
  PathText,
  plural,
  Status,
  Time,
  type Column,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { modeOf, problemsOf } from './agent-problems';
import { AGENT_STATES, AgentState } from './AgentState';

export const AGENT_SORT = { by: 'hostname', descending: false };

export const AGENT_FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'status',
    label: 'Status',
    options: Object.entries(AGENT_STATES).map(([value, { label }]) => ({ value, label })),
  },
];

function Coverage({ agent }: { agent: Agent }): ReactElement {
  const [problem] = problemsOf(agent);
  const folders = agent.coverage?.folders ?? [];
  if (problem) {
    return (
      <Status tone="warning" icon={<WarningFilled />} title={`${problem.cause} ${problem.cure}`}>
        {problem.cause}
      </Status>
    );
  }
  if (folders.length === 1 && folders[0]) return <PathText path={folders[0]} />;
  return <span title={folders.join('\n')}>{plural(folders.length, 'folder')}</span>;
}

/** `alertsPath` is the queue to which a host's count of open alerts leads. */
export function agentColumns(alertsPath: string): Column<Agent>[] {
  return [
    {
      id: 'hostname',
      header: 'Host',
      width: 140,
      grow: true,
      sort: 'ascending',
      cell: ({ hostname }) => <strong title={hostname}>{hostname}</strong>,
    },
    {
      id: 'status',
      header: 'Status',
      width: 100,
      cell: ({ status }) => <AgentState status={status} />,
    },
    {
      id: 'open_alerts',
      header: 'Open alerts',
      width: 96,
      align: 'end',
      cell: ({ open_alerts, entity_id }) =>
        open_alerts > 0 ? (
          <AppLink to={`${alertsPath}?agent_id=${entity_id}`}>{formatCount(open_alerts)}</AppLink>
        ) : (
          <Muted>0</Muted>
        ),
    },
    {
      id: 'coverage',
      header: 'Watching',
      width: 220,
      grow: true,
      optional: 2,
      cell: (agent) => <Coverage agent={agent} />,
    },
    {
      id: 'system',
      header: 'System',
      width: 160,
      grow: true,
      sort: 'ascending',
      optional: 4,
      cell: ({ system }) => system,
    },
    {
      id: 'version',
      header: 'Version',
      width: 96,
      sort: 'ascending',
      optional: 5,
      cell: ({ version }) => version,
    },
    { id: 'mode', header: 'Mode', width: 96, optional: 3, cell: modeOf },
    {
      id: 'last_poll',
      header: 'Last poll',
      width: 112,
      sort: 'descending',
      optional: 1,
      cell: ({ last_poll }) => (last_poll ? <Time value={last_poll} /> : <Muted>Never</Muted>),
    },
  ];
}
