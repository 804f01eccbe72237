import {
  Button,
  mergeClasses,
  Table,
  TableBody,
  TableCell,
  TableRow,
  tokens,
} from '@fluentui/react-components';
import { ArrowUpRegular } from '@fluentui/react-icons/svg/arrow-up';
import {
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { styled } from 'styled-components';
import { Callout } from '../layout/Callout';
import { isPending } from '../list/use-pending-changes';
import type { ListControl } from '../list/use-list';
import { usePreferences } from '../preferences';
import { toFailure } from '../remote/failure';
import { fitColumns, useWidth, type Column } from './columns';
import { useTableStyles } from './table-styles';
import { TableHead } from './TableHead';
import { TablePlaceholder, type Source } from './TablePlaceholder';
import { useSteadyRows } from './use-steady-rows';

export type { Column };

const Frame = styled.div`
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 14rem;
`;

const Scroller = styled.div`
  position: relative;
  display: flex;
  flex: 1 1 0;
  flex-direction: column;
  overflow: auto;
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusLarge};
`;

const Arrivals = styled.div`
  position: absolute;
  z-index: 2;
  top: 4px;
  left: 50%;
  translate: -50%;
`;

const NO_ROWS: never[] = [];

interface DataTableProps<Row> {
  /** Names the table: "Alerts". */
  label: string;
  columns: readonly Column<Row>[];
  /** Undefined while loading. */
  rows: readonly Row[] | undefined;
  /** The query behind the rows, for its failure and Retry. */
  source: Source;
  list?: ListControl;
  /** What an empty list says; it should lead to the next step. */
  empty: ReactNode;
  onOpen?: (row: Row) => void;
  /** For a list that changes by itself: its rows then keep still under the pointer. */
  live?: boolean;
  /** Rows that the user has just put away. They leave at once, even while the others keep still. */
  hidden?: readonly string[];
}

/** Whether an event was meant for the row, rather than for a control or a menu inside it. */
function aimedAtRow({ target, currentTarget }: MouseEvent): boolean {
  const element = target as Element;
  return currentTarget.contains(element) && !element.closest('a, button, input, select');
}

/** The one table. It is fully controlled, and shows the four states of a list. */
export function DataTable<Row extends { entity_id: string }>(
  props: DataTableProps<Row>,
): ReactElement {
  const { label, source, list, empty, onOpen, live = false, hidden = NO_ROWS } = props;
  const styles = useTableStyles();
  const { density } = usePreferences();
  const scroller = useRef<HTMLDivElement>(null);
  const columns = fitColumns(props.columns, useWidth(scroller));
  const [underPointer, setUnderPointer] = useState(false);

  const steady = useSteadyRows(props.rows ?? NO_ROWS, {
    view: JSON.stringify(list?.pageQuery),
    held: live && underPointer,
    hidden,
  });
  const { rows } = steady;
  // A row that goes from under the pointer never reports that the pointer left.
  if (underPointer && rows.length === 0) setUnderPointer(false);

  function onKeyDown(event: KeyboardEvent<HTMLElement>, row: Row): void {
    const { key, target, currentTarget } = event;
    if (target !== currentTarget) return;
    if (key === 'Enter') onOpen?.(row);
    else if (key === 'ArrowDown') (currentTarget.nextSibling as HTMLElement | null)?.focus();
    else if (key === 'ArrowUp') (currentTarget.previousSibling as HTMLElement | null)?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <>
      {Boolean(source.error) && rows.length > 0 && (
        <Callout
          intent="warning"
          title="These rows may be out of date."
          actions={
            <Button size="small" onClick={() => void source.refetch()}>
              Retry
            </Button>
          }
        >
          {toFailure(source.error).message}
        </Callout>
      )}
      <Frame>
        <Arrivals role="status">
          {steady.waiting > 0 && (
            <Button
              appearance="primary"
              size="small"
              shape="circular"
              icon={<ArrowUpRegular />}
              onClick={steady.release}
            >
              {steady.waiting} new
            </Button>
          )}
        </Arrivals>
        <Scroller ref={scroller} tabIndex={onOpen ? undefined : 0}>
          {rows.length === 0 ? (
            <TablePlaceholder
              label={label}
              loaded={Boolean(props.rows)}
              source={source}
              list={list}
              empty={empty}
            />
          ) : (
            <Table aria-label={label} size="small">
              <TableHead columns={columns} list={list} />
              <TableBody
                onPointerMove={() => setUnderPointer(true)}
                onPointerLeave={() => setUnderPointer(false)}
              >
                {rows.map((row) => (
                  <TableRow
                    key={row.entity_id}
                    className={mergeClasses(
                      styles.row,
                      onOpen && styles.opens,
                      row.entity_id === list?.openId && styles.open,
                      (isPending(row) || steady.gone.has(row.entity_id)) && styles.faded,
                    )}
                    aria-busy={isPending(row) || undefined}
                    aria-current={row.entity_id === list?.openId || undefined}
                    tabIndex={onOpen && 0}
                    onClick={(event: MouseEvent) => aimedAtRow(event) && onOpen?.(row)}
                    onKeyDown={(event: KeyboardEvent<HTMLElement>) => onKeyDown(event, row)}
                  >
                    {columns.map((column) => (
                      <TableCell
                        key={column.id}
                        className={mergeClasses(
                          styles.cell,
                          styles[density],
                          column.align && styles.end,
                        )}
                      >
                        {column.cell(row)}
                      </TableCell>
                    ))}
                  </TableRow>
                ))}
              </TableBody>
            </Table>
          )}
        </Scroller>
      </Frame>
    </>
  );
}
