import type { DamagedFolder, DamageKind } from '@redoubt/shared-contracts/damage';
import type { ListScope } from '../data';
import { customerColumn } from '../lists';
import { Clipped, Muted, Row } from '@redoubt/shared-ui';
import {
  Badge,
  formatCount,
  PathText,
  printable,
  Time,
  type Column,
} from '@redoubt/shared-ui/workbench';
import { KINDS } from './view';

function countOf(kind: DamageKind): Column<DamagedFolder> {
  return {
    id: kind,
    header: KINDS[kind],
    width: 96,
    align: 'end',
    optional: kind === 'renamed' ? 5 : 4,
    cell: (row) => (row[kind] ? formatCount(row[kind]) : <Muted>0</Muted>),
  };
}

export function columnsFor(scope: ListScope): Column<DamagedFolder>[] {
  return [
    ...customerColumn<DamagedFolder>(scope, 2),
    {
      id: 'hostname',
      header: 'Host',
      width: 110,
      grow: true,
      sort: 'ascending',
      cell: ({ hostname }) => <strong>{printable(hostname)}</strong>,
    },
    {
      id: 'folder',
      header: 'Folder',
      width: 200,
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
    },
    {
      id: 'files',
      header: 'Files',
      width: 76,
      align: 'end',
      sort: 'descending',
      cell: ({ files }) => <strong>{formatCount(files)}</strong>,
    },
    countOf('overwritten'),
    countOf('truncated'),
    countOf('deleted'),
    countOf('renamed'),
    {
      id: 'first_damaged_at',
      header: 'First hit',
      width: 104,
      optional: 1,
      cell: (row) => <Time value={row.first_damaged_at} />,
    },
    {
      id: 'received_at',
      header: 'Last report',
      width: 112,
      sort: 'descending',
      optional: 3,
      cell: (row) => <Time value={row.received_at} />,
    },
  ];
}
