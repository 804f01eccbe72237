import { useState, type ComponentType, type ReactNode } from 'react';

interface Editing<Row, Values> {
  /** Absent for a new one. */
  row?: Row;
  values: Values;
  refusal?: unknown;
}

export interface EditorDialogProps<Row, Values> {
  editing: Editing<Row, Values>;
  onSubmit: (values: Values) => void;
  onClose: () => void;
}

interface Editor<Row, Values> {
  isOpen: boolean;
  open: (editing: Editing<Row, Values>) => void;
  /** The dialog. It closes at once on submit; if `save` rejects, it reopens with what was typed and why. */
  show: (
    Dialog: ComponentType<EditorDialogProps<Row, Values>>,
    save: (values: Values, row: Row | undefined) => Promise<unknown>,
  ) => ReactNode;
}

let lastKey = 0;

/** The dialog of an optimistic list. A refusal waits its turn behind whatever is being typed. */
export function useEditor<Row, Values>(): Editor<Row, Values> {
  const [queue, setQueue] = useState<(Editing<Row, Values> & { key: number })[]>([]);
  const [editing] = queue;
  const close = (): void => setQueue((waiting) => waiting.filter((each) => each !== editing));

  function open(next: Editing<Row, Values>): void {
    const key = ++lastKey;
    setQueue((waiting) => [...waiting, { ...next, key }]);
  }

  return {
    isOpen: editing !== undefined,
    open,
    show(Dialog, save) {
      if (!editing) return null;
      const submit = (values: Values): void => {
        close();
        save(values, editing.row).catch((refusal: unknown) =>
          open({ row: editing.row, values, refusal }),
        );
      };
      return <Dialog key={editing.key} editing={editing} onSubmit={submit} onClose={close} />;
    },
  };
}
