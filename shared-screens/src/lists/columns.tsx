import type { Column } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { ListScope } from '../data';

/** A cell's text, whole on hover where the column cuts it short. */
export function whole(text: string | null): ReactElement {
  return <span title={text ?? undefined}>{text}</span>;
}

/** A column for a list of all customers, and none for a list of one. */
export function customerColumn<Row extends { organization_name: string | null }>(
  scope: ListScope,
  optional?: number,
): Column<Row>[] {
  if (scope !== 'managed') return [];
  return [
    {
      id: 'organization_name',
      header: 'Customer',
      width: 120,
      grow: true,
      optional,
      cell: (row) => whole(row.organization_name),
    },
  ];
}
