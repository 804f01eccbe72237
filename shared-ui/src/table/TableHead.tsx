import { mergeClasses, TableHeader, TableHeaderCell, TableRow } from '@fluentui/react-components';
import type { ReactElement } from 'react';
import { VisuallyHidden } from '../layout/primitives';
import type { ListControl } from '../list/use-list';
import type { Column } from './columns';
import { useTableStyles } from './table-styles';

interface TableHeadProps<Row> {
  columns: Column<Row>[];
  list: ListControl | undefined;
}

export function TableHead<Row>({ columns, list }: TableHeadProps<Row>): ReactElement {
  const styles = useTableStyles();
  const direction = list?.sort.descending ? 'descending' : 'ascending';

  function sortBy({ id, sort }: Column<Row>): void {
    const descending = list?.sort.by === id ? !list.sort.descending : sort === 'descending';
    list?.setSort({ by: id, descending });
  }

  return (
    <TableHeader className={styles.header}>
      <TableRow>
        {columns.map((column) => (
          <TableHeaderCell
            key={column.id}
            className={mergeClasses(
              styles.headerCell,
              column.align && styles.headerEnd,
              column.bare && styles.bare,
            )}
            style={{ width: column.width, boxSizing: 'border-box' }}
            sortable={Boolean(list && column.sort)}
            sortDirection={list?.sort.by === column.id ? direction : undefined}
            onClick={column.sort && (() => sortBy(column))}
          >
            {column.heading ??
              (column.unlabelled ? (
                <VisuallyHidden>{column.header}</VisuallyHidden>
              ) : (
                column.header
              ))}
          </TableHeaderCell>
        ))}
      </TableRow>
    </TableHeader>
  );
}
