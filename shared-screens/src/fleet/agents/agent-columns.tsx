import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { Agent } from '@redoubt/shared-contracts/agents';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { Muted } from '@redoubt/shared-ui';
import {
  formatCount,
  PathText,
  plural,
  Status,
  Time,
  type Column,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { customerColumn, VariantLink, type ListColumn } from '../../data';
import { agentName } from './agent-name';
import { problemsOf } from './agent-problems';
import { CopiesState } from './AgentCopies';
import { AgentState } from './AgentState';
import { AgentVersion } from './AgentVersion';
import { Protection } from './Protection';
import { WindowsPreviewLabel } from './WindowsPreview';

function Coverage({ agent }: { agent: Agent }): ReactElement {
  const problems = problemsOf(agent);
  const folders = agent.coverage?.folders ?? [];
  if (problems.length > 0) {
    return (
      <Status
        tone="warning"
        icon={<WarningFilled />}
        title={problems.map(({ cause, remedy }) => `${cause} ${remedy}`).join('\n')}
      >
        {problems.map(({ cause }) => cause).join(' ')}
      </Status>
    );
  }
  if (agent.status === 'revoked') return <Muted>Nothing</Muted>;
  if (agent.source !== 'agent') return <span>{SOURCE_NAMES[agent.source]} events</span>;
  if (folders.length === 1 && folders[0]) return <PathText path={folders[0]} />;
  return <span title={folders.join('\n')}>{plural(folders.length, 'folder')}</span>;
}

/** A count that links to the screen which lists what it counts. */
function counter(
  id: 'open_alerts' | 'unseen_suspicious_processes' | 'unseen_crash_logs',
  screen: string,
): Pick<Column<Agent>, 'id' | 'align' | 'cell'> {
  const cell = (agent: Agent): ReactElement =>
    agent[id] > 0 ? (
      <VariantLink to={`${screen}?org=${agent.organization_id}&agent_id=${agent.entity_id}`}>
        {formatCount(agent[id])}
      </VariantLink>
    ) : (
      <Muted>0</Muted>
    );
  return { id, align: 'end', cell };
}

export const host: ListColumn<Agent> = {
  id: 'hostname',
  header: 'Host',
  width: 130,
  grow: true,
  sort: 'ascending',
  cell: (agent) => (
    <>
      <strong title={agent.hostname}>{agentName(agent)}</strong>
      <WindowsPreviewLabel agent={agent} />
    </>
  ),
};

export const customer: ListColumn<Agent> = { ...customerColumn, optional: 3.5 };

export const status: ListColumn<Agent> = {
  id: 'status',
  header: 'Status',
  width: 100,
  cell: ({ status }) => <AgentState status={status} />,
};

export const coverage: ListColumn<Agent> = {
  id: 'coverage',
  header: 'Watching',
  width: 110,
  grow: true,
  optional: 2,
  cell: (agent) => <Coverage agent={agent} />,
};

export const tags: ListColumn<Agent> = {
  id: 'tags',
  header: 'Tags',
  width: 80,
  grow: true,
  optional: 7,
  cell: ({ tags }) => <span title={tags.join(', ')}>{tags.join(', ')}</span>,
};

export const system: ListColumn<Agent> = {
  id: 'system',
  header: 'System',
  width: 100,
  grow: true,
  sort: 'ascending',
  optional: 8,
  cell: ({ system }) => <span title={system}>{system}</span>,
};

export const version: ListColumn<Agent> = {
  id: 'version',
  header: 'Version',
  width: 112,
  sort: 'ascending',
  optional: 3.8,
  cell: (agent) => <AgentVersion agent={agent} />,
};

export const protection: ListColumn<Agent> = {
  id: 'protection',
  header: 'Protection',
  width: 136,
  optional: 3,
  cell: (agent) => <Protection agent={agent} />,
};

export const copies: ListColumn<Agent> = {
  id: 'copies',
  header: 'Copies',
  width: 124,
  optional: 4,
  cell: (agent) => <CopiesState agent={agent} />,
};

export const openAlerts: ListColumn<Agent> = {
  ...counter('open_alerts', '/alerts'),
  header: 'Alerts',
  width: 56,
};

export const suspiciousProcesses: ListColumn<Agent> = {
  ...counter('unseen_suspicious_processes', '/suspicious-processes'),
  header: 'Suspicious',
  width: 84,
  optional: 5,
};

export const crashes: ListColumn<Agent> = {
  ...counter('unseen_crash_logs', '/crash-logs'),
  header: 'Crashes',
  width: 68,
  optional: 6,
};

export const lastPoll: ListColumn<Agent> = {
  id: 'last_poll',
  header: 'Last heard',
  width: 96,
  sort: 'descending',
  optional: 1,
  cell: ({ last_poll }) => (last_poll ? <Time value={last_poll} /> : <Muted>Never</Muted>),
};
