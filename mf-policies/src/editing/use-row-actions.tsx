import { AddRegular } from '@fluentui/react-icons/svg/add';
import { Button, ignoreReportedError, useHost } from '@redoubt/shared-ui';
import {
  fetchAlertOnlyPreview,
  MenuItem,
  RowMenu,
  type Column,
} from '@redoubt/shared-ui/workbench';
import { useState, type ComponentType, type ReactNode } from 'react';
import { useCollectionApi, type Collection, type RowOf, type UpdateOf } from './collections';
import { ConfirmChange } from './ConfirmChange';

export interface EditorProps<Row> {
  /** Absent for a new one. */
  row: Row | undefined;
  onClose: () => void;
}

export interface RowEditing<Path extends Collection, Row = RowOf<Path>> {
  addLabel: string;
  Editor: ComponentType<EditorProps<Row>>;
  /** What deleting it does. */
  consequence: (row: Row) => string;
  /** Further items for a row's menu. */
  more?: (row: Row, update: (fields: UpdateOf<Path>) => void) => ReactNode;
}

interface Options<Path extends Collection> extends RowEditing<Path> {
  mayChange: boolean;
  /** Such a row can only be read. */
  isFixed?: (row: RowOf<Path>) => boolean;
  /** For a list whose order counts: how long it is. */
  length?: number;
}

interface RowActions<Row> {
  add: ReactNode;
  edit: ((row: Row) => void) | undefined;
  columns: Column<Row>[];
  dialogs: ReactNode;
}

/** Adding, editing, moving and deleting, as each of the three lists offers them. */
export function useRowActions<Path extends Collection>(
  path: Path,
  options: Options<Path>,
): RowActions<RowOf<Path>> {
  type Row = RowOf<Path>;
  const { mayChange, isFixed, addLabel, Editor, consequence, length, more } = options;
  const { notify, request } = useHost();
  const collection = useCollectionApi<Collection>(path);
  const [editing, setEditing] = useState<{ row?: Row }>();
  const [deleting, setDeleting] = useState<Row>();
  const [moving, setMoving] = useState<{ row: Row; priority: number }>();
  if (!mayChange) return { add: null, edit: undefined, columns: [], dialogs: null };

  const isGroup = path === '/hostgroup';

  /** The order of groups decides whose mode a host has. Only a move that changes one asks first. */
  async function move(row: Row, priority: number): Promise<void> {
    const planned = isGroup ? [{ hostgroup: { entity_id: row.entity_id, priority } }] : [];
    const leaving = await fetchAlertOnlyPreview(request, planned).catch(() => undefined);
    if (leaving?.length !== 0) return setMoving({ row, priority });
    await collection.update(row.entity_id, { priority }).catch(ignoreReportedError);
  }

  function menuOf(row: Row): ReactNode {
    if (isFixed?.(row)) return null;
    const update = (fields: UpdateOf<Path>): void =>
      void collection.update(row.entity_id, fields).catch(ignoreReportedError);
    const place = 'priority' in row ? row.priority : undefined;
    return (
      <RowMenu name={row.name}>
        <MenuItem onClick={() => setEditing({ row })}>Edit</MenuItem>
        {more?.(row, update)}
        {place !== undefined &&
          Object.entries({
            'Move to the top': 1,
            'Move up': place - 1,
            'Move down': place + 1,
          }).map(([label, priority]) => (
            <MenuItem
              key={label}
              disabled={priority === place || priority < 1 || priority > (length ?? 0)}
              onClick={() => void move(row, priority)}
            >
              {label}
            </MenuItem>
          ))}
        <MenuItem onClick={() => setDeleting(row)}>Delete</MenuItem>
      </RowMenu>
    );
  }

  async function remove({ entity_id, name }: Row): Promise<void> {
    await collection.remove(entity_id);
    notify({ kind: 'success', message: `${name} is deleted.` });
  }

  return {
    add: (
      <Button appearance="primary" icon={<AddRegular />} onClick={() => setEditing({})}>
        {addLabel}
      </Button>
    ),
    edit: (row) => !isFixed?.(row) && setEditing({ row }),
    columns: [
      { id: 'actions', header: 'Actions', unlabelled: true, bare: true, width: 40, cell: menuOf },
    ],
    dialogs: (
      <>
        {editing && <Editor row={editing.row} onClose={() => setEditing(undefined)} />}
        {deleting && (
          <ConfirmChange
            planned={isGroup ? { deleted_hostgroup_id: deleting.entity_id } : undefined}
            title={`Delete ${deleting.name}?`}
            confirmLabel="Delete"
            onConfirm={() => remove(deleting)}
            onClose={() => setDeleting(undefined)}
          >
            <span>{consequence(deleting)}</span>
          </ConfirmChange>
        )}
        {moving && (
          <ConfirmChange
            planned={{ hostgroup: { entity_id: moving.row.entity_id, priority: moving.priority } }}
            title={`Move ${moving.row.name} to place ${moving.priority}?`}
            confirmLabel="Move"
            harmless
            onConfirm={() => collection.update(moving.row.entity_id, { priority: moving.priority })}
            onClose={() => setMoving(undefined)}
          >
            <span>Where two groups have a value for one setting, the first in the list wins.</span>
          </ConfirmChange>
        )}
      </>
    ),
  };
}
