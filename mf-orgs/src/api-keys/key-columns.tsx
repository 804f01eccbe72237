import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { ChevronDownRegular } from '@fluentui/react-icons/svg/chevron-down';
import { ChevronRightRegular } from '@fluentui/react-icons/svg/chevron-right';
import { ClockDismissRegular } from '@fluentui/react-icons/svg/clock-dismiss';
import { PauseCircleRegular } from '@fluentui/react-icons/svg/pause-circle';
import { ProhibitedRegular } from '@fluentui/react-icons/svg/prohibited';
import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { Muted, Row } from '@redoubt/shared-ui';
import {
  IconButton,
  isPending,
  Mono,
  plural,
  Status,
  Time,
  type Column,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { SCOPES } from './KeyDialog';

const STATES = {
  Active: { tone: 'good', icon: <CheckmarkCircleFilled /> },
  Inactive: { tone: 'neutral', icon: <PauseCircleRegular /> },
  Expired: { tone: 'neutral', icon: <ClockDismissRegular /> },
  Blocked: {
    tone: 'warning',
    icon: <ProhibitedRegular />,
    title: 'Its maker is no longer a platform admin. Make a new key.',
  },
} as const;

export function stateOf({ status, expires_at, is_blocked }: ApiKey): keyof typeof STATES {
  if (is_blocked) return 'Blocked';
  if (expires_at && Date.parse(expires_at) <= Date.now()) return 'Expired';
  return status === 'active' ? 'Active' : 'Inactive';
}

interface KeyColumnParts {
  /** Some key has children, so the others leave room for its arrow. */
  isTree: boolean;
  expanded: readonly string[];
  onToggle: (id: string) => void;
  menu: (row: ApiKey) => ReactNode;
}

function Label({
  row,
  isTree,
  expanded,
  onToggle,
}: Omit<KeyColumnParts, 'menu'> & { row: ApiKey }): ReactElement {
  const open = expanded.includes(row.entity_id);
  const indent = (isTree && row.children.length === 0 ? 32 : 0) + (row.parentId ? 16 : 0);
  return (
    <Row $nowrap style={{ paddingLeft: indent }} title={row.label}>
      {row.children.length > 0 && (
        <IconButton
          size="small"
          label={`${plural(row.children.length, 'enrolment key')} made from ${row.label}`}
          aria-expanded={open}
          icon={open ? <ChevronDownRegular /> : <ChevronRightRegular />}
          onClick={() => onToggle(row.entity_id)}
        />
      )}
      {row.parentId ? row.label : <strong>{row.label}</strong>}
    </Row>
  );
}

const timeOrNever = (value: string | null): ReactElement =>
  value ? <Time value={value} /> : <Muted>Never</Muted>;

export function keyColumns({ menu, ...tree }: KeyColumnParts): Column<ApiKey>[] {
  return [
    {
      id: 'label',
      header: 'Label',
      width: 190,
      grow: true,
      sort: 'ascending',
      cell: (row) => <Label row={row} {...tree} />,
    },
    {
      id: 'status',
      header: 'Status',
      width: 104,
      sort: 'ascending',
      cell: (row) => <Status {...STATES[stateOf(row)]}>{stateOf(row)}</Status>,
    },
    {
      id: 'secret',
      header: 'Secret',
      width: 150,
      optional: 4,
      cell: (row) => row.secret_prefix && <Mono>{row.secret_prefix}…</Mono>,
    },
    {
      id: 'scopes',
      header: 'Scopes',
      width: 190,
      optional: 1,
      cell: (row) =>
        SCOPES.filter(({ value }) => row.scopes.includes(value))
          .map(({ label }) => (row.remotes ? `${label}: ${row.remotes.join(', ')}` : label))
          .join(', '),
    },
    {
      id: 'last_used_at',
      header: 'Last used',
      width: 112,
      sort: 'descending',
      optional: 2,
      cell: (row) => timeOrNever(row.last_used_at),
    },
    {
      id: 'expires_at',
      header: 'Expires',
      width: 112,
      sort: 'descending',
      optional: 3,
      cell: (row) => timeOrNever(row.expires_at),
    },
    {
      id: 'created_at',
      header: 'Created',
      width: 112,
      sort: 'descending',
      optional: 5,
      cell: (row) => <Time value={row.created_at} />,
    },
    {
      id: 'actions',
      header: 'Actions',
      width: 44,
      unlabelled: true,
      cell: (row) => !isPending(row) && menu(row),
    },
  ];
}
