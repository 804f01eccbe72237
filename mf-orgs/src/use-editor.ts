import { useState } from 'react';

export interface Editing<Row, Values> {
  /** Absent for a new one. */
  row?: Row;
  values: Values;
  refusal?: unknown;
}

interface Editor<Row, Values> {
  /** What the dialog shows, with a key that differs for each opening. */
  editing: (Editing<Row, Values> & { key: number }) | undefined;
  open: (editing: Editing<Row, Values>) => void;
  close: () => void;
  /** Closes the dialog at once. If `save` rejects, it reopens with what was typed and the reason. */
  submit: (values: Values, save: Promise<unknown>) => void;
}

let lastKey = 0;

/** The dialog of an optimistic list. A refusal waits its turn behind whatever is being typed. */
export function useEditor<Row, Values>(): Editor<Row, Values> {
  const [queue, setQueue] = useState<(Editing<Row, Values> & { key: number })[]>([]);
  const [editing] = queue;
  const open = (next: Editing<Row, Values>): void => {
    const key = ++lastKey;
    setQueue((waiting) => [...waiting, { ...next, key }]);
  };
  const close = (): void => setQueue((waiting) => waiting.filter((each) => each !== editing));
  return {
    editing,
    open,
    close,
    submit(values, save) {
      close();
      save.catch((refusal: unknown) => open({ row: editing?.row, values, refusal }));
    },
  };
}
