import type {
  AlertReference,
  Assignee,
  ChangedAlerts,
  Decision,
} from '@redoubt/shared-contracts/alerts';
import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import { useHost } from '@redoubt/shared-ui';
import { plural, printable } from '@redoubt/shared-ui/workbench';
import { useRef, useState } from 'react';
import { told, inBatches, useChange, useVariant } from '../../data';

type Alerts = readonly AlertReference[];

export interface Triage {
  /** Groups that were just dismissed (true) or reopened (false) here, until the list has caught up. */
  moved: ReadonlyMap<string, boolean>;

  dismiss: (alerts: Alerts, decision?: Decision) => Promise<void>;
  reopen: (alerts: Alerts) => Promise<void>;
  assign: (alerts: Alerts, assignee: Assignee | null) => Promise<void>;
  note: (alerts: Alerts, note: string) => Promise<void>;
  /** Takes back this screen's latest dismissal that has not been taken back. */
  undo: () => void;
}

/** By then the list has the change. From then on a row that someone else brings back must show. */
const CATCH_UP_MS = 5000;

const idsOf = (alerts: Alerts): string[] => alerts.map((alert) => alert.entity_id);

function were(alerts: Alerts): string {
  const [only] = alerts;
  return only && alerts.length === 1
    ? `The alert on ${printable(only.hostname)} was`
    : `${plural(alerts.length, 'alert')} were`;
}

/** Rows move at once, and come back if the server refuses. Each function rejects if it does. */
export function useTriage(onDismissed: (alerts: Alerts) => void): Triage {
  const { notify } = useHost();
  const { prefix, kind } = useVariant();
  const change = useChange(kind('alert'));
  const [moved, setMoved] = useState(new Map<string, boolean>());
  const dismissals = useRef<Promise<Alerts>[]>([]);

  const mark = (ids: string[], dismissed: boolean): void =>
    setMoved((all) => new Map([...all, ...ids.map((id) => [id, dismissed] as const)]));
  function settle(ids: string[]): void {
    setMoved((all) => {
      const rest = new Map(all);
      for (const id of ids) rest.delete(id);
      return rest;
    });
  }

  /** Adds to `changed` as it goes, so that after a failure half way it still holds what was done. */
  async function send(
    action: string,
    alerts: Alerts,
    fields: (batch: Alerts) => object,
    changed: AlertReference[] = [],
  ): Promise<Alerts> {
    for (const { organization, rows } of inBatches(alerts, TRIAGE_LIMITS.perCall)) {
      const body = { entity_ids: idsOf(rows), ...fields(rows) };
      const { entity_ids } = await change<ChangedAlerts>({
        path: `${prefix}/alerts/${action}`,
        organization,
        body,
      });
      changed.push(...rows.filter((row) => entity_ids.includes(row.entity_id)));
    }
    return changed;
  }

  async function move(
    alerts: Alerts,
    dismissed: boolean,
    fields: (batch: Alerts) => object,
    changed: AlertReference[],
  ): Promise<void> {
    mark(idsOf(alerts), dismissed);
    try {
      await send(dismissed ? 'dismiss-multiple' : 'reopen-multiple', alerts, fields, changed);
    } catch (error) {
      const done = new Set(idsOf(changed));
      settle(idsOf(alerts).filter((id) => !done.has(id)));
      throw error;
    }
    setTimeout(() => settle(idsOf(alerts)), CATCH_UP_MS);
  }

  async function reopen(alerts: Alerts): Promise<void> {
    const changed: AlertReference[] = [];
    await move(alerts, false, () => ({}), changed);
    notify({ kind: 'success', message: `${were(changed)} reopened.` });
  }

  function takeBack(dismissal: Promise<Alerts> | undefined): void {
    dismissals.current = dismissals.current.filter((other) => other !== dismissal);
    dismissal?.then(reopen).catch(told);
  }

  function dismiss(alerts: Alerts, decision: Decision = {}): Promise<void> {
    const changed: AlertReference[] = [];
    const seen = (batch: Alerts): object => ({
      ...decision,
      seen_counts: Object.fromEntries(batch.map(({ entity_id, count }) => [entity_id, count])),
    });
    const sending = move(alerts, true, seen, changed);
    const dismissal = sending.catch(told).then(() => changed);
    dismissals.current.push(dismissal);
    return sending.then(
      () => report(alerts.length - changed.length),
      (error: unknown) => {
        if (changed.length > 0) report(0);
        throw error;
      },
    );

    function report(already: number): void {
      const others = already > 0 ? ` ${already} had been dismissed already.` : '';
      const action =
        changed.length > 0 ? { label: 'Undo', run: () => takeBack(dismissal) } : undefined;
      notify({
        kind: 'success',
        message: `${were(changed)} dismissed.${others}`,
        action,
        replaces: 'dismissal',
      });
      onDismissed(changed);
    }
  }

  return {
    moved,
    dismiss,
    reopen,
    undo: () => takeBack(dismissals.current.at(-1)),
    async assign(alerts, assignee) {
      await send('assign', alerts, () => ({ user_id: assignee?.entity_id ?? null }));
      notify({
        kind: 'success',
        message: `${were(alerts)} assigned to ${assignee?.name ?? 'nobody'}.`,
        replaces: 'assignment',
      });
    },
    async note(alerts, note) {
      await send('note', alerts, () => ({ note }));
    },
  };
}
