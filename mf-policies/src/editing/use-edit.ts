import { useHost } from '@redoubt/shared-ui';
import { useSharedEdit } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { wholeOf, type Collection } from '../api';
import { useChange, type Rows } from './collections';

interface EditOptions<Row, Values> {
  /** Absent for a new one. */
  row: Row | undefined;
  valuesOf: (row: Row) => Values;
  describe: (row: Row) => Record<string, string>;
  /** For a row that keeps several of the form's fields in one of its own. */
  bodyOf?: (changed: Partial<Values>, current: Row | undefined) => object;
  /** May reject, to hold the change back. */
  beforeUpdate?: (changed: Partial<Values>, current: Row) => Promise<void>;
  onSaved: () => void;
}

/** A shared edit of a group, a rule or an interpreter. */
export function useEdit<Path extends Collection, Values extends { name: string }>(
  path: Path,
  options: EditOptions<Rows[Path], Values>,
): { save: (values: Values) => Promise<void>; notice: ReactNode } {
  const { bodyOf = (changed) => changed, beforeUpdate, onSaved, ...edited } = options;
  const { request, notify } = useHost();
  const change = useChange(path);
  const { save, notice } = useSharedEdit<Rows[Path], Values>({
    ...edited,
    reload: async ({ entity_id }) =>
      (await request<Rows[Path][]>(wholeOf(path))).find((each) => each.entity_id === entity_id),
    async update(changed, current) {
      const { entity_id, revision } = current;
      await beforeUpdate?.(changed, current);
      return change('PUT', { ...bodyOf(changed, current), entity_id, revision });
    },
    create: (values) => change('POST', bodyOf(values, undefined)),
  });
  return {
    notice,
    async save(values) {
      await save(values);
      notify({ kind: 'success', message: `${values.name.trim()} is saved.` });
      onSaved();
    },
  };
}
