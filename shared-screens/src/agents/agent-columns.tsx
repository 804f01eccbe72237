import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import type { Agent, TagCount } from '@redoubt/shared-contracts/agents';
import { PROTECTION_NAMES } from '@redoubt/shared-contracts/protection-names';
import { SOURCE_NAMES } from '@redoubt/shared-contracts/source-names';
import { AppLink, Muted } from '@redoubt/shared-ui';
import {
  formatCount,
  PathText,
  plural,
  printable,
  Status,
  Time,
  type Column,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { ListScope } from '../data';
import { customerColumn } from '../lists';
import { problemsOf } from './agent-problems';
import { AGENT_STATES, AgentState } from './AgentState';
import { Protection } from './Protection';

const CONDITIONS = {
  lost_coverage: 'Coverage lost',
  suspended_processes: 'Suspended processes',
  isolated: 'Isolated',
  cloned: 'Cloned',
  wrong_clock: 'Wrong clock',
};

export function agentFilters(tags: TagCount[]): Filter[] {
  return [
    {
      type: 'select',
      key: 'status',
      label: 'Status',
      options: Object.entries(AGENT_STATES).map(([value, { label }]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'source',
      label: 'Source',
      options: Object.entries(SOURCE_NAMES).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'condition',
      label: 'Condition',
      options: Object.entries(CONDITIONS).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'protection',
      label: 'Protection',
      options: Object.entries(PROTECTION_NAMES).map(([value, label]) => ({ value, label })),
    },
    {
      type: 'select',
      key: 'mode',
      label: 'Mode',
      options: [
        { value: 'alert_only', label: 'Set to alert only' },
        { value: 'protect', label: 'Enforcing' },
        { value: 'monitor_only', label: 'No agent' },
      ],
    },
    {
      type: 'select',
      key: 'tag',
      label: 'Tag',
      options: tags.map(({ tag }) => ({ value: tag, label: tag })),
    },
  ];
}

export function nameOf({ name, hostname }: Agent): string {
  return printable(name ?? hostname);
}

function Coverage({ agent }: { agent: Agent }): ReactElement {
  const problems = problemsOf(agent);
  const folders = agent.coverage?.folders ?? [];
  if (problems.length > 0) {
    return (
      <Status
        tone="warning"
        icon={<WarningFilled />}
        title={problems.map(({ cause, cure }) => `${cause} ${cure}`).join('\n')}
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

export function agentColumns(prefix: string, scope: ListScope): Column<Agent>[] {
  function counter(
    id: 'open_alerts' | 'unseen_suspicious_processes' | 'unseen_crash_logs',
    header: string,
    screen: string,
    width: number,
    optional?: number,
  ): Column<Agent> {
    const cell = (agent: Agent): ReactElement =>
      agent[id] > 0 ? (
        <AppLink
          to={`${prefix}/${screen}?org=${agent.organization_id}&agent_id=${agent.entity_id}`}
        >
          {formatCount(agent[id])}
        </AppLink>
      ) : (
        <Muted>0</Muted>
      );
    return { id, header, width, optional, align: 'end', cell };
  }
  return [
    {
      id: 'hostname',
      header: 'Host',
      width: 145,
      grow: true,
      sort: 'ascending',
      cell: (agent) => <strong title={agent.hostname}>{nameOf(agent)}</strong>,
    },
    ...customerColumn<Agent>(scope, 3.5),
    {
      id: 'status',
      header: 'Status',
      width: 100,
      cell: ({ status }) => <AgentState status={status} />,
    },
    {
      id: 'coverage',
      header: 'Watching',
      width: 150,
      grow: true,
      optional: 2,
      cell: (agent) => <Coverage agent={agent} />,
    },
    {
      id: 'tags',
      header: 'Tags',
      width: 80,
      grow: true,
      optional: 7,
      cell: ({ tags }) => <span title={tags.join(', ')}>{tags.join(', ')}</span>,
    },
    {
      id: 'system',
      header: 'System',
      width: 100,
      grow: true,
      sort: 'ascending',
      optional: 8,
      cell: ({ system }) => <span title={system}>{system}</span>,
    },
    {
      id: 'version',
      header: 'Version',
      width: 84,
      sort: 'ascending',
      optional: 9,
      cell: ({ version }) => version,
    },
    {
      id: 'protection',
      header: 'Protection',
      width: 128,
      optional: 3,
      cell: (agent) => <Protection agent={agent} />,
    },
    counter('open_alerts', 'Alerts', 'alerts', 56),
    counter('unseen_suspicious_processes', 'Suspicious', 'suspicious-processes', 84, 5),
    counter('unseen_crash_logs', 'Crashes', 'crash-logs', 68, 6),
    {
      id: 'last_poll',
      header: 'Last heard',
      width: 96,
      sort: 'descending',
      optional: 1,
      cell: ({ last_poll }) => (last_poll ? <Time value={last_poll} /> : <Muted>Never</Muted>),
    },
  ];
}
