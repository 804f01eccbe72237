import { mergeClasses } from '@fluentui/react-components';
import {
  memo,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { isPending } from '../list/use-pending-overlay';
import { usePreferences } from '../preferences';
import type { Column } from './columns';
import { useTableStyles } from './table-styles';

interface DataRowProps<Row> {
  row: Row;
  columns: readonly Column<Row>[];
  isOpen: boolean;
  /** The list no longer has it. */
  isGone: boolean;
  /** Shown below the row. */
  expansion: ReactNode;
  onOpen: (() => void) | undefined;
  /** What keys do while the row itself has the focus. */
  keys: Record<string, (() => void) | undefined>;
}

interface CellProps {
  row: unknown;
  draw: (row: unknown) => ReactNode;
  bare: boolean | undefined;
  className: string;
}

/** A page has hundreds, so it is a plain element, re-rendered only for another row or `cell` function. */
const Cell = memo(function Cell({ row, draw, bare, className }: CellProps): ReactElement {
  return (
    <td data-bare={bare} className={className}>
      {draw(row)}
    </td>
  );
});

/** Whether an event was meant for the row, rather than for a control or a menu inside it. */
function targetsRow({ target, currentTarget }: MouseEvent): boolean {
  const element = target as Element;
  return (
    currentTarget.contains(element) && !element.closest('a, button, input, select, [data-bare]')
  );
}

export function DataRow<Row extends { entity_id: string }>(props: DataRowProps<Row>): ReactElement {
  const { row, columns, isOpen, isGone, expansion, onOpen, keys } = props;
  const styles = useTableStyles();
  const { density } = usePreferences();

  function onKeyDown(event: KeyboardEvent): void {
    const act = event.target === event.currentTarget && keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  return (
    <>
      <tr
        data-row
        className={mergeClasses(
          styles.row,
          onOpen && styles.opens,
          isOpen && styles.open,
          (isPending(row) || isGone) && styles.faded,
        )}
        aria-busy={isPending(row) || undefined}
        aria-current={isOpen || undefined}
        tabIndex={onOpen && 0}
        onClick={(event: MouseEvent) => targetsRow(event) && onOpen?.()}
        onKeyDown={onKeyDown}
      >
        {columns.map((column) => (
          <Cell
            key={column.id}
            row={row}
            draw={column.cell as CellProps['draw']}
            bare={column.bare}
            className={mergeClasses(
              styles.cell,
              styles[density],
              column.align && styles.end,
              column.bare && styles.bare,
            )}
          />
        ))}
      </tr>
      {expansion && (
        <tr>
          <td colSpan={columns.length} className={styles.expansion}>
            {expansion}
          </td>
        </tr>
      )}
    </>
  );
}
