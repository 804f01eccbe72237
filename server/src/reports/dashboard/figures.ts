/** The figures that the dashboard and the monthly report share. Each is part of one statement that reads the alerts once. */
import type { AlertHistory } from '@redoubt/shared-contracts/alert-history';
import { sql, type QueryCreator, type RawBuilder } from 'kysely';
import { jsonArrayFrom } from 'kysely/helpers/postgres';
import type { Queries } from '../../core/database/database';
import type { Row, Tables } from '../../core/database/tables';
import { SLOT } from '../../core/time';
import type { Groups } from '../../triage/alerts/queue';

interface Slot {
  slot: number;
  total: number;
}

export const TOTAL = sql<number>`count(*)`.as('total');

/** Begins a statement in which `alert_groups` holds only these alerts, with their times and these columns. */
export function withAlerts(
  tx: Queries,
  groups: Groups,
  columns: (keyof Row<'alert_groups'>)[],
): QueryCreator<Tables> {
  return tx.with(
    (table) => table('alert_groups').materialized(),
    () => groups.select(['first_seen', 'dismissed_at', ...columns]),
  );
}

export function slotsOf(groups: Groups): RawBuilder<Slot[]> {
  // `extract` gives a numeric, which takes several times as long.
  const slot = sql<number>`floor(date_part('epoch', first_seen) * 1000 / ${sql.lit(SLOT)})::bigint`;
  return jsonArrayFrom(groups.select([slot.as('slot'), TOTAL]).groupBy('slot'));
}

export function totalsByDay(slots: Slot[], dayOf: (time: number) => string): Map<string, number> {
  const days = new Map<string, number>();
  for (const { slot, total } of slots) {
    const day = dayOf(slot * SLOT);
    days.set(day, (days.get(day) ?? 0) + total);
  }
  return days;
}

export function dismissalTimes(groups: Groups): RawBuilder<AlertHistory['dismissal_ms']> {
  const took = (share: number): RawBuilder<number> =>
    sql`percentile_cont(${sql.lit(share)}) within group (order by extract(epoch from dismissed_at - first_seen) * 1000)`;
  return sql`${groups
    .select(sql`json_build_object('median', ${took(0.5)}, 'p90', ${took(0.9)})`.as('times'))
    .where('dismissed_at', 'is not', null)
    .having(sql<boolean>`count(*) > 0`)}`;
}
