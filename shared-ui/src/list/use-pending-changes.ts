import { useState } from 'react';

interface Entity {
  entity_id: string;
}

type Change<Row> =
  | { create: Omit<Row, 'entity_id'> }
  | { update: string; fields: Partial<Row> }
  | { remove: string };

interface Pending<Row> {
  id: string;
  change: Change<Row>;
}

const TEMPORARY = 'pending-';
let lastId = 0;

/** The row stands under a temporary id, so nothing can be done to it yet. */
export function isPending({ entity_id }: Entity): boolean {
  return entity_id.startsWith(TEMPORARY);
}

function overlay<Row extends Entity>(rows: readonly Row[], { id, change }: Pending<Row>): Row[] {
  if ('create' in change) return [{ ...change.create, entity_id: id } as Row, ...rows];
  if ('remove' in change) return rows.filter((row) => row.entity_id !== change.remove);
  return rows.map((row) => (row.entity_id === change.update ? { ...row, ...change.fields } : row));
}

interface ServerRows<Row> {
  data?: readonly Row[];
  refetch: () => PromiseLike<unknown>;
}

interface PendingChanges<Row> {
  rows: readonly Row[] | undefined;
  /** Shows the change at once, and settles as `save` does. A refusal takes back this one alone. */
  apply: <Saved>(change: Change<Row>, save: Promise<Saved>) => Promise<Saved>;
}

/** Optimistic changes, laid over the server's rows and never written into them. */
export function usePendingChanges<Row extends Entity>({
  data,
  refetch,
}: ServerRows<Row>): PendingChanges<Row> {
  const [pending, setPending] = useState<(Pending<Row> & { savedAs?: string })[]>([]);
  const unconfirmed = pending.filter(
    ({ change, savedAs }) =>
      !('create' in change && data?.some((row) => row.entity_id === savedAs)),
  );

  return {
    rows: data && unconfirmed.reduce(overlay, data),
    async apply(change, save) {
      const id = `${TEMPORARY}${++lastId}`;
      const drop = (): void => setPending((all) => all.filter((each) => each.id !== id));
      setPending((all) => [...all, { id, change }]);
      try {
        const saved = await save;
        const savedAs = (saved as Partial<Entity> | null)?.entity_id;
        setPending((all) => all.map((each) => (each.id === id ? { ...each, savedAs } : each)));
        // The first may only join a fetch that began before the change; the second cannot.
        void (async () => {
          await refetch();
          await refetch();
        })().then(drop, drop);
        return saved;
      } catch (error) {
        drop();
        throw error;
      }
    },
  };
}
