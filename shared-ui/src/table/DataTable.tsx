import { Button, Table, TableBody, tokens } from '@fluentui/react-components';
import { ArrowUpRegular } from '@fluentui/react-icons/svg/arrow-up';
import { useRef, useState, type PointerEvent, type ReactElement, type ReactNode } from 'react';
import { styled } from 'styled-components';
import { Callout } from '../layout/Callout';
import type { ListControl } from '../list/use-list';
import { toFailure } from '../remote/failure';
import { fitColumns, useWidth, type Column } from './columns';
import { expansionColumn, selectionColumn, type RowSelection } from './control-columns';
import { DataRow } from './DataRow';
import { TableHead } from './TableHead';
import { TablePlaceholder, type Source } from './TablePlaceholder';
import { useRowKeys, type RowKeys } from './use-row-keys';
import { useRowsInSightFirst } from './use-rows-in-sight-first';
import { useStableRows } from './use-stable-rows';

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
  /* The cursor never goes under the header. */
  scroll-padding-top: 2.5rem;
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusLarge};
`;

const NewRowsNotice = styled.div`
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
  /** For a list that updates live: its rows then do not move under the pointer, the cursor or a selection. */
  live?: boolean;
  /** Rows that the user has just removed. They disappear at once, even while the others are held in place. */
  hidden?: readonly string[];
  /** Names a row in the labels of its checkbox and its expander. */
  nameOf?: (row: Row) => string;
  selection?: RowSelection<Row>;
  /** What a row expands into. */
  expand?: (row: Row) => ReactNode;
  /** Makes this the screen's main table: j and k move in it, x selects, and these keys act. */
  keys?: RowKeys<Row>;
}

/** The one table. It is fully controlled, and shows the four states of a list. */
export function DataTable<Row extends { entity_id: string }>(
  props: DataTableProps<Row>,
): ReactElement {
  const { label, source, list, empty, onOpen, selection, expand, keys } = props;
  const { live = false, hidden = NO_ROWS, nameOf = () => 'this row' } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [underPointer, setUnderPointer] = useState(false);
  const [underCursor, setUnderCursor] = useState(false);
  const [expanded, setExpanded] = useState<string[]>([]);

  const stable = useStableRows(props.rows ?? NO_ROWS, {
    view: JSON.stringify([list?.pageQuery, source.isFromLastVisit ?? source.isRecalled]),
    held: live && (underPointer || underCursor || Boolean(selection?.items.length)),
    hidden,
  });
  const { rows } = stable;
  // A row that is removed under the pointer or the cursor fires no leave or blur event.
  if (underPointer && rows.length === 0) setUnderPointer(false);
  if (underCursor && rows.length === 0) setUnderCursor(false);

  function followPointer({ target }: PointerEvent): void {
    const isOver = (parts: string): boolean => target instanceof Element && !!target.closest(parts);
    // Otherwise the "new" button would vanish from under a pointer on its way there, and the click would sort a column.
    const isApproachingButton = stable.waiting > 0 && isOver('thead, [role=status]');
    if (!isApproachingButton) setUnderPointer(isOver('tbody'));
  }

  const isExpanded = (row: Row): boolean => expanded.includes(row.entity_id);
  const setExpansion = ({ entity_id }: Row, to: boolean): void =>
    setExpanded((ids) => [...ids.filter((id) => id !== entity_id), ...(to ? [entity_id] : [])]);
  const width = useWidth(scroller);
  const columns = fitColumns(
    [
      ...(selection ? [selectionColumn(selection, rows, nameOf)] : []),
      ...(expand
        ? [expansionColumn(isExpanded, (row) => setExpansion(row, !isExpanded(row)), nameOf)]
        : []),
      ...props.columns,
    ],
    width,
  );

  const drawn = useRowsInSightFirst(rows, scroller);

  const move = useRowKeys({
    table: scroller,
    rows,
    openId: list?.openId,
    keys: keys && {
      x: selection && ((row) => row && selection.set([row], !selection.has(row.entity_id))),
      n: stable.release,
      ...keys,
    },
    onMove(row) {
      setUnderCursor(true);
      if (list?.openId) onOpen?.(row);
    },
  });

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
      <Frame onPointerMove={followPointer} onPointerLeave={() => setUnderPointer(false)}>
        <NewRowsNotice role="status">
          {stable.waiting > 0 && (
            <Button
              appearance="primary"
              size="small"
              shape="circular"
              icon={<ArrowUpRegular />}
              onClick={stable.release}
            >
              {stable.waiting} new
            </Button>
          )}
        </NewRowsNotice>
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
            // Measured while empty and before the first paint, so that the rows are laid out only once.
            width > 0 && (
              <Table aria-label={label} size="small">
                <TableHead columns={columns} list={list} />
                <TableBody
                  onBlur={({ currentTarget, relatedTarget }) =>
                    currentTarget.contains(relatedTarget) || setUnderCursor(false)
                  }
                >
                  {drawn.map((row) => (
                    <DataRow
                      key={row.entity_id}
                      row={row}
                      columns={columns}
                      isOpen={row.entity_id === list?.openId}
                      isGone={stable.gone.has(row.entity_id)}
                      expansion={isExpanded(row) && expand?.(row)}
                      onOpen={onOpen && (() => onOpen(row))}
                      keys={{
                        Enter: () => onOpen?.(row),
                        ArrowDown: () => move(1),
                        ArrowUp: () => move(-1),
                        ArrowRight: expand && (() => setExpansion(row, true)),
                        ArrowLeft: expand && (() => setExpansion(row, false)),
                      }}
                    />
                  ))}
                </TableBody>
              </Table>
            )
          )}
        </Scroller>
      </Frame>
    </>
  );
}
