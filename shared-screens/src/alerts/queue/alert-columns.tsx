import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertGroup, Outbreak } from '@redoubt/shared-contracts/alerts';
import { Caption, Clipped, Muted, Row, Stack } from '@redoubt/shared-ui';
import {
  formatCount,
  PathText,
  plural,
  printable,
  Time,
  type Column,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import type { ListScope } from '../../data';
import { customerColumn, whole } from '../../lists';
import { ProcessName } from '../ProcessName';
import { Severity } from '../Severity';
import { VERDICTS } from '../verdicts';
import type { QueueView } from './view';

type Either = Column<AlertGroup | Outbreak>;

const severity: Either = {
  id: 'severity',
  header: 'Severity',
  width: 96,
  sort: 'descending',
  cell: (row) => <Severity level={row.severity} />,
  tight: {
    width: 26,
    bare: true,
    unlabelled: true,
    sort: undefined,
    cell: (row) => <Severity level={row.severity} iconOnly />,
  },
};
const program: Either = {
  id: 'process_name',
  header: 'Process',
  width: 150,
  grow: true,
  sort: 'ascending',
  cell: (row) => <ProcessName group={row} />,
};
const rule: Either = {
  id: 'rule',
  header: 'Rule',
  width: 150,
  grow: true,
  optional: 8,
  cell: (row) => whole(row.rule.title),
};
const lastSeen: Either = {
  id: 'last_seen',
  header: 'Last seen',
  width: 104,
  sort: 'descending',
  optional: 1,
  cell: (row) => <Time value={row.last_seen} />,
};

function figure<Key extends string>(
  id: Key,
  header: string,
  width: number,
  optional?: number,
): Column<Record<Key, number>> {
  return {
    id,
    header,
    width,
    optional,
    align: 'end',
    sort: 'descending',
    cell: (row) => formatCount(row[id]),
  };
}

function actions<Item>(cell: (row: Item) => ReactNode, width: number): Column<Item> {
  return { id: 'action', header: 'Action', width, unlabelled: true, optional: 3, cell };
}

function HostName({ group }: { group: AlertGroup }): ReactElement {
  return <strong title={hostLabel(group)}>{printable(hostLabel(group))}</strong>;
}

const assignee: Column<AlertGroup> = {
  id: 'assignee_name',
  header: 'Assigned',
  width: 104,
  sort: 'descending',
  optional: 5,
  cell: (group) => group.assignee_name,
};

const outcome: Column<AlertGroup> = {
  id: 'dismissed_at',
  header: 'Verdict',
  width: 112,
  sort: 'descending',
  optional: 4,
  cell: ({ dismissed, verdict }) =>
    verdict ? VERDICTS[verdict] : <Muted>{dismissed ? 'None' : 'Still open'}</Muted>,
};

export function alertColumns(
  { scope, state }: Pick<QueueView, 'scope' | 'state'>,
  action: (group: AlertGroup) => ReactNode,
): Column<AlertGroup>[] {
  return [
    severity,
    ...customerColumn<AlertGroup>(scope).map((column) => ({
      ...column,
      sort: 'ascending' as const,
    })),
    {
      id: 'hostname',
      header: 'Host',
      width: 120,
      grow: true,
      sort: 'ascending',
      cell: (group) => <HostName group={group} />,
    },
    // Beside a drawer, whose host it is matters more.
    scope === 'managed' ? { ...program, optional: 0.5 } : program,
    rule,
    {
      id: 'folder',
      header: 'Folder',
      width: 120,
      grow: true,
      optional: 9,
      cell: ({ folder }) => folder && <PathText path={folder} />,
    },
    figure('file_count', 'Files', 68, 2),
    state === 'false' ? assignee : outcome,
    lastSeen,
    actions(action, 84),
  ];
}

export function outbreakColumns(
  { scope }: QueueView,
  action: (outbreak: Outbreak) => ReactNode,
): Column<Outbreak>[] {
  return [
    severity,
    program,
    figure('host_count', 'Hosts', 76),
    ...(scope === 'managed' ? [figure('customer_count', 'Customers', 104, 2)] : []),
    rule,
    figure('file_count', 'Files', 88, 4),
    {
      id: 'first_seen',
      header: 'First seen',
      width: 104,
      sort: 'descending',
      optional: 5,
      cell: (row) => <Time value={row.first_seen} />,
    },
    lastSeen,
    { ...actions(action, 132), optional: undefined },
  ];
}

const severityIcon: Either = { ...severity, ...severity.tight };

/** On a phone a row is a few lines in one column. The first line ends with its time. */
function stacked<Item extends AlertGroup | Outbreak>(
  column: Pick<Column<Item>, 'id' | 'header' | 'sort'>,
  lead: (row: Item) => ReactNode,
  detail: (row: Item) => ReactNode,
): Column<Item> {
  return {
    ...column,
    width: 200,
    grow: true,
    cell: (row) => (
      <Stack $gap="none" style={{ paddingBlock: 4 }}>
        <Row $nowrap $spread>
          <Clipped>{lead(row)}</Clipped>
          <Caption style={{ flex: 'none' }}>
            <Time value={row.last_seen} />
          </Caption>
        </Row>
        {detail(row)}
        <Clipped>
          <Caption>{row.rule.title}</Caption>
        </Clipped>
      </Stack>
    ),
  };
}

export function phoneAlertColumns(scope: ListScope): Column<AlertGroup>[] {
  return [
    severityIcon,
    stacked<AlertGroup>(
      { id: 'hostname', header: 'Host', sort: 'ascending' },
      (group) => <HostName group={group} />,
      (group) => (
        <>
          {scope === 'managed' && <Clipped>{group.organization_name}</Clipped>}
          <ProcessName group={group} />
        </>
      ),
    ),
  ];
}

export function phoneOutbreakColumns(
  action: (outbreak: Outbreak) => ReactNode,
): Column<Outbreak>[] {
  return [
    severityIcon,
    stacked<Outbreak>(
      { id: 'host_count', header: 'Outbreak', sort: 'descending' },
      (outbreak) => <strong>{plural(outbreak.host_count, 'host')}</strong>,
      (outbreak) => <ProcessName group={outbreak} />,
    ),
    { ...actions(action, 44), optional: undefined },
  ];
}
