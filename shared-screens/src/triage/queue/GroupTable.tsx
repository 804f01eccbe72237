import { hostLabel, programLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertGroup, AlertReference } from '@redoubt/shared-contracts/alerts';
import {
  DataTable,
  Pager,
  useEventCallback,
  useRows,
  type RowKeys,
  type SelectionControl,
} from '@redoubt/shared-ui/workbench';
import { useDeferredValue, useMemo, type ReactElement } from 'react';
import { resolveColumns, useCanAct, usePhoneWidth, useVariant } from '../../data';
import type { BasicAction, QueueDefinition, QueueShortcut } from '../definition/definition';
import { hiddenIds, type QueueView } from '../definition/view';
import { Findings } from '../evidence/Findings';
import { EmptyQueue } from './EmptyQueue';
import { SelectionActions } from './SelectionActions';
import { useAlertCount } from './use-alert-count';

interface GroupTableProps {
  view: QueueView;
  definition: QueueDefinition;
  selection: SelectionControl<AlertReference>;
}

export function GroupTable({ view, definition, selection }: GroupTableProps): ReactElement {
  const { list, query, scope, state } = view;
  const { prefix, kind } = useVariant();
  const canAct = useCanAct();
  const groups = useRows(
    { path: `${prefix}/alerts/grouped/paginated`, query: { ...list.pageQuery, ...query } },
    [kind('alert')],
  );
  // A link to an alert is about its drawer, which would otherwise be drawn only with the first rows.
  const hasDrawnRows = useDeferredValue(groups.data !== undefined);
  const rows = list.openId && !hasDrawnRows ? undefined : groups.data;
  const total = useAlertCount(view, view.state);
  const mayTriage = groups.data?.some(canAct) ?? false;

  /** A key acts on the selection if there is one, and otherwise on the row under the cursor. */
  function handlerOf({ run, when, needsNoAlert }: QueueShortcut): RowKeys<AlertGroup>[string] {
    if (when && !when(state)) return false;
    return (row, next) => {
      if (selection.items.length > 0) run(selection.items, view);
      else if (row && canAct(row)) run([row], view, next);
      else if (needsNoAlert) run([], view);
    };
  }
  const keys = Object.fromEntries(definition.shortcuts.map((each) => [each.key, handlerOf(each)]));

  const run = useEventCallback((action: BasicAction<AlertGroup>, group: AlertGroup) =>
    action.run(group, view),
  );
  const supplied = usePhoneWidth() ? definition.phoneColumns : definition.columns;
  // While the columns stay the same, only the rows that changed are rendered again.
  const columns = useMemo(
    () => resolveColumns(supplied, { scope, state, canAct, run }),
    [supplied, scope, state, canAct, run],
  );

  return (
    <>
      <DataTable
        label="Alerts"
        live
        columns={columns}
        rows={rows}
        hidden={hiddenIds(view)}
        source={groups}
        list={list}
        empty={<EmptyQueue view={view} />}
        onOpen={(group) => list.open(group.entity_id)}
        nameOf={(group) => `${programLabel(group)} on ${hostLabel(group)}`}
        selection={mayTriage ? selection : undefined}
        expand={(group) => <Findings group={group} />}
        keys={keys}
      />
      <SelectionActions
        view={view}
        selection={selection}
        total={total}
        actions={definition.selectionActions}
      />
      <Pager list={list} total={total} />
    </>
  );
}
