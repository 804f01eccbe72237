import { useState } from 'react';

interface Entity {
  entity_id: string;
}

export interface SelectionControl<Item> {
  /** Each as it was when it was selected. A row that arrives later is never among them. */
  items: Item[];
  has: (id: string) => boolean;
  set: (items: readonly Item[], selected: boolean) => void;
  clear: () => void;
}

/** It lasts through paging and sorting. Another `view`, such as a new filter, starts with none. */
export function useSelection<Item extends Entity>(view: unknown): SelectionControl<Item> {
  const key = JSON.stringify(view);
  const [state, setState] = useState({ key, byId: new Map<string, Item>() });
  const clear = (): void => setState({ key, byId: new Map() });
  if (state.key !== key) clear();

  return {
    items: [...state.byId.values()],
    has: (id) => state.byId.has(id),
    set: (items, selected) =>
      setState((current) => {
        if (current.key !== key) return current;
        const byId = new Map(current.byId);
        for (const item of items) {
          if (selected) byId.set(item.entity_id, item);
          else byId.delete(item.entity_id);
        }
        return { key, byId };
      }),
    clear,
  };
}
