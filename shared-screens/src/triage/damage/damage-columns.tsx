import type { DamagedFolder, DamageKind } from '@redoubt/shared-contracts/damage';
import { Clipped, Muted, Row } from '@redoubt/shared-ui';
import { Badge, formatCount, PathText, printable, Time } from '@redoubt/shared-ui/workbench';
import { customerColumn, type ListColumn } from '../../data';
import { recoveryHeadline } from '../recovery/RecoverySummary';
import { KINDS } from './damage-query';

function countOf(kind: DamageKind): ListColumn<DamagedFolder> {
  return {
    id: kind,
    header: KINDS[kind],
    width: 96,
    align: 'end',
    optional: kind === 'renamed' || kind === 'truncated' ? 5 : 4,
    cell: (row) => (row[kind] ? formatCount(row[kind]) : <Muted>0</Muted>),
  };
}

function recoveryCount(
  state: 'restorable' | 'restored',
  header: string,
): ListColumn<DamagedFolder> {
  return {
    id: state,
    header,
    width: 88,
    align: 'end',
    optional: state === 'restorable' ? 0.5 : 2.5,
    cell: ({ recovery }) => (
      <span title={recoveryHeadline(recovery)}>
        {recovery[state] ? formatCount(recovery[state]) : <Muted>0</Muted>}
      </span>
    ),
  };
}

export const customer: ListColumn<DamagedFolder> = { ...customerColumn, optional: 2 };

export const host: ListColumn<DamagedFolder> = {
  id: 'hostname',
  header: 'Host',
  width: 150,
  tight: { width: 110 },
  grow: true,
  sort: 'ascending',
  cell: ({ hostname }) => <strong>{printable(hostname)}</strong>,
};

export const folder: ListColumn<DamagedFolder> = {
  id: 'folder',
  header: 'Folder',
  width: 160,
  tight: { width: 130 },
  grow: true,
  sort: 'ascending',
  cell: ({ folder, drill }) => (
    <Row $nowrap>
      {drill && (
        <Badge appearance="outline" color="informative" style={{ flex: 'none' }}>
          Drill
        </Badge>
      )}
      <Clipped>
        <PathText path={folder} />
      </Clipped>
    </Row>
  ),
};

export const files: ListColumn<DamagedFolder> = {
  id: 'files',
  header: 'Files',
  width: 76,
  align: 'end',
  sort: 'descending',
  cell: ({ files }) => <strong>{formatCount(files)}</strong>,
};

export const restorable: ListColumn<DamagedFolder> = recoveryCount('restorable', 'Restorable');

export const restored: ListColumn<DamagedFolder> = recoveryCount('restored', 'Restored');

export const overwritten: ListColumn<DamagedFolder> = countOf('overwritten');

export const truncated: ListColumn<DamagedFolder> = countOf('truncated');

export const deleted: ListColumn<DamagedFolder> = countOf('deleted');

export const renamed: ListColumn<DamagedFolder> = countOf('renamed');

export const firstDamagedAt: ListColumn<DamagedFolder> = {
  id: 'first_damaged_at',
  header: 'First hit',
  width: 104,
  optional: 1,
  cell: (row) => <Time value={row.first_damaged_at} />,
};

export const receivedAt: ListColumn<DamagedFolder> = {
  id: 'received_at',
  header: 'Last report',
  width: 112,
  sort: 'descending',
  optional: 3,
  cell: (row) => <Time value={row.received_at} />,
};
