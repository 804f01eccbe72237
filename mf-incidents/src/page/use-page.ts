import { useState } from 'react';

interface Paged<Item> {
  shown: Item[];
  /** For `InlinePager`. */
  pager: {
    page: number;
    perPage: number;
    total: number;
    onChange: (page: number) => void;
    labels: [string, string];
  };
}

/** A page of a list that is all at hand. If the list shrinks, the last page takes the place of one that is gone. */
export function usePage<Item>(items: Item[], perPage: number): Paged<Item> {
  const [wanted, onChange] = useState(1);
  const page = Math.max(1, Math.min(wanted, Math.ceil(items.length / perPage)));
  return {
    shown: items.slice((page - 1) * perPage, page * perPage),
    pager: { page, perPage, total: items.length, onChange, labels: ['Previous', 'Next'] },
  };
}
