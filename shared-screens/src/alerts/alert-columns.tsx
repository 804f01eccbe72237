import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import {
  formatCount,
  PathText,
  Time,
  type Column,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { ProcessName } from './ProcessName';
import { SEVERITIES, Severity } from './Severity';

export const ALERT_SORT = { by: 'last_seen', descending: true };

export const ALERT_FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'severity',
    label: 'Severity',
    options: Object.entries(SEVERITIES).map(([value, { label }]) => ({ value, label })),
  },
  { type: 'text', key: 'hostname', label: 'Host' },
  { type: 'text', key: 'process_name', label: 'Process' },
  { type: 'dates', key: 'last_seen', label: 'Last seen' },
  { type: 'numbers', key: 'file_count', label: 'Files' },
  { type: 'link', key: 'agent_id', label: 'One agent' },
];

/** The queue's columns. `action` fills the last. */
export function alertColumns(action: (group: AlertGroup) => ReactNode): Column<AlertGroup>[] {
  return [
    {
      id: 'severity',
      header: 'Severity',
      width: 96,
      sort: 'descending',
      cell: ({ severity }) => <Severity level={severity} />,
    },
    {
      id: 'hostname',
      header: 'Host',
      width: 125,
      grow: true,
      sort: 'ascending',
      cell: ({ hostname }) => <strong title={hostname}>{hostname}</strong>,
    },
    {
      id: 'process_name',
      header: 'Process',
      width: 170,
      grow: true,
      sort: 'ascending',
      cell: (group) => <ProcessName group={group} />,
    },
    {
      id: 'rule',
      header: 'Rule',
      width: 280,
      grow: true,
      optional: 5,
      cell: ({ rule }) => <span title={rule.title}>{rule.title}</span>,
    },
    {
      id: 'folder',
      header: 'Folder',
      width: 140,
      grow: true,
      optional: 4,
      cell: ({ folder }) => folder && <PathText path={folder} />,
    },
    {
      id: 'file_count',
      header: 'Files',
      width: 72,
      align: 'end',
      sort: 'descending',
      optional: 2,
      cell: (group) => formatCount(group.file_count),
    },
    {
      id: 'last_seen',
      header: 'Last seen',
      width: 112,
      sort: 'descending',
      optional: 1,
      cell: (group) => <Time value={group.last_seen} />,
    },
    { id: 'action', header: 'Action', width: 88, unlabelled: true, optional: 3, cell: action },
  ];
}
