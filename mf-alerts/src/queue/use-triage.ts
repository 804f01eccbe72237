import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { useHost } from '@redoubt/shared-ui';
import { useState } from 'react';
import { api } from '../api';

interface Triage {
  /** Groups that have just been moved out of the list on screen. */
  moved: string[];
  /** Dismisses an open group, or reopens a dismissed one. */
  toggle: (group: AlertGroup) => Promise<void>;
}

/** Rows leave the list at once, and come back if the server refuses or the analyst undoes it. */
export function useTriage(rows: readonly AlertGroup[] | undefined): Triage {
  const { notify } = useHost();
  const [dismiss] = api.useDismissMutation();
  const [reopen] = api.useReopenMutation();
  const [moved, setMoved] = useState<AlertGroup[]>([]);

  // Once the list has caught up there is nothing to hide, and a row that returns must show.
  const stillListed = moved.filter((group) =>
    rows?.some((row) => row.entity_id === group.entity_id && row.dismissed === group.dismissed),
  );
  if (stillListed.length < moved.length) setMoved(stillListed);

  const restore = (id: string): void =>
    setMoved((all) => all.filter((group) => group.entity_id !== id));

  async function toggle(group: AlertGroup): Promise<void> {
    setMoved((all) => [...all.filter((each) => each.entity_id !== group.entity_id), group]);
    const { data: changed } = await (group.dismissed ? reopen(group) : dismiss(group));
    if (!changed) return restore(group.entity_id);
    notify({
      kind: 'success',
      message: `The alert on ${group.hostname} was ${changed.dismissed ? 'dismissed' : 'reopened'}.`,
      action: changed.dismissed ? { label: 'Undo', run: () => void toggle(changed) } : undefined,
    });
  }

  return { moved: stillListed.map((group) => group.entity_id), toggle };
}
