import { useState } from 'react';

interface Entity {
  entity_id: string;
}

interface Steadiness {
  view: string;
  held: boolean;
  hidden: readonly string[];
}

interface SteadyRows<Row> {
  rows: readonly Row[];
  /** Rows that are shown though the list no longer has them. */
  gone: ReadonlySet<string>;
  /** How many rows wait to be shown. */
  waiting: number;
  release: () => void;
}

/**
 * While `held`, rows keep their places and their values stay current; arrivals wait. Another `view`
 * (page, sort or filter) is always shown at once, and so is the user's own removal of a row.
 */
export function useSteadyRows<Row extends Entity>(
  listed: readonly Row[],
  { view, held, hidden }: Steadiness,
): SteadyRows<Row> {
  const visible = (row: Row): boolean => !hidden.includes(row.entity_id);
  const latest = listed.filter(visible);
  const [shown, setShown] = useState({ view, rows: latest });
  const following = !held || shown.view !== view || shown.rows.length === 0;
  const same =
    shown.rows.length === latest.length && shown.rows.every((row, at) => row === latest[at]);
  if (following && (shown.view !== view || !same)) setShown({ view, rows: latest });
  else if (!shown.rows.every(visible)) setShown({ view, rows: shown.rows.filter(visible) });

  const kept = following ? latest : shown.rows;
  const latestById = new Map(latest.map((row) => [row.entity_id, row]));
  const gone = new Set(kept.map((row) => row.entity_id).filter((id) => !latestById.has(id)));
  return {
    rows: kept.map((row) => latestById.get(row.entity_id) ?? row),
    gone,
    waiting: latest.length - (kept.length - gone.size),
    release: () => setShown({ view, rows: latest }),
  };
}
