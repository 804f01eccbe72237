/** A month's alerts in figures. */
import { verdict } from '@redoubt/shared-contracts/alerts';
import { severity, variant } from '@redoubt/shared-contracts/findings';
import type { MonthlyReport } from '@redoubt/shared-contracts/monthly-report';
import { sql, type RawBuilder } from 'kysely';
import { jsonArrayFrom } from 'kysely/helpers/postgres';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { shownNameOf } from '../../core/hosts/names';
import type { Groups } from '../../triage/alerts/queue';
import { dismissalTimes, slotsOf, TOTAL, totalsByDay, withAlerts } from '../dashboard/figures';
import { daysOf } from './calendar';

const RANKED = 5;
const COUNTED_BY = ['variant', 'severity', 'dismissed', 'verdict', 'was_stopped'] as const;

type Alerts = MonthlyReport['alerts'];
type Count = Pick<Row<'alert_groups'>, (typeof COUNTED_BY)[number]> & { total: number };

function rulesOf(groups: Groups): RawBuilder<Alerts['rules']> {
  return jsonArrayFrom(
    groups
      .select(['rule_title as name', TOTAL])
      .groupBy('rule_title')
      .orderBy(sql`2 desc, 1`)
      .limit(RANKED),
  );
}

/** Counting by id first leaves one name to find for each host. Hosts of one name count as one. */
function hostsOf(tx: Queries, groups: Groups): RawBuilder<Alerts['hosts']> {
  const host = ['organization_id', 'agent_id'] as const;
  return jsonArrayFrom(
    tx
      .selectFrom(
        groups
          .select([...host, TOTAL])
          .groupBy(host)
          .as('host'),
      )
      .select([shownNameOf('host').as('name'), sql<number>`sum(total)::bigint`.as('total')])
      .groupBy(sql`1`)
      .orderBy(sql`2 desc, 1`)
      .limit(RANKED),
  );
}

function sumOf(counts: Count[]): number {
  return counts.reduce((sum, { total }) => sum + total, 0);
}

function sumsBy<Value extends string>(
  counts: Count[],
  values: Value[],
  valueOf: (count: Count) => Value,
): Record<Value, number> {
  return Object.fromEntries(
    values.map((value) => [value, sumOf(counts.filter((count) => valueOf(count) === value))]),
  ) as Record<Value, number>;
}

export async function figuresOf(
  tx: Queries,
  inMonth: Groups,
  month: string,
  dayOf: (time: number) => string,
): Promise<Omit<Alerts, 'month_before'>> {
  const groups = tx.selectFrom('alert_groups');
  const { slots, counts, ...figures } = await withAlerts(tx, inMonth, [
    ...COUNTED_BY,
    'organization_id',
    'agent_id',
    'rule_title',
  ])
    .selectNoFrom([
      slotsOf(groups).as('slots'),
      jsonArrayFrom(groups.select([...COUNTED_BY, TOTAL]).groupBy(COUNTED_BY)).as('counts'),
      dismissalTimes(groups).as('dismissal_ms'),
      rulesOf(groups).as('rules'),
      hostsOf(tx, groups).as('hosts'),
    ])
    .executeTakeFirstOrThrow();
  const byDay = totalsByDay(slots, dayOf);
  const dismissed = counts.filter((count) => count.dismissed);
  return {
    ...figures,
    total: sumOf(counts),
    open: sumOf(counts) - sumOf(dismissed),
    stopped: sumOf(counts.filter((count) => count.was_stopped)),
    days: daysOf(month).map((day) => ({ day, total: byDay.get(day) ?? 0 })),
    by_variant: sumsBy(counts, variant.options, (count) => count.variant),
    by_severity: sumsBy(counts, severity.options, (count) => count.severity),
    by_verdict: sumsBy(dismissed, [...verdict.options, 'none'], (count) => count.verdict ?? 'none'),
  };
}
