/** A month's incidents, and how they were answered against their targets. */
import { severity } from '@redoubt/shared-contracts/findings';
import type { MonthlyReport, ResponseTimes } from '@redoubt/shared-contracts/monthly-report';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { targetsOf } from '../../triage/incidents/targets';

type Times = Omit<ResponseTimes, 'target_minutes'>;

/** One whose time is still running, or that was closed in time without this step, is neither met nor missed. */
function timesOf(
  doneAt: RawBuilder<unknown>,
  dueAt: RawBuilder<unknown>,
  now: Date,
): RawBuilder<Times> {
  return sql`json_build_object(
    'met', count(*) filter (where ${doneAt} <= ${dueAt}),
    'missed', count(*) filter (where coalesce(${doneAt}, closed_at, ${now}) > ${dueAt}),
    'median_ms', round(percentile_cont(0.5) within group (order by extract(epoch from ${doneAt} - opened_at) * 1000)))`;
}

export async function incidentsIn(
  tx: Queries,
  organizationId: string,
  [start, end]: [Date, Date],
  now: Date,
): Promise<MonthlyReport['incidents']> {
  const rows = await tx
    .selectFrom('incidents')
    .select([
      'severity',
      sql<number>`count(*)`.as('total'),
      sql<number>`count(*) filter (where closed_at is null)`.as('open'),
      sql<number>`count(*) filter (where closed_at is not null and verdict = 'true_positive')`.as(
        'confirmed',
      ),
      // Whoever closes an incident has seen it.
      timesOf(sql`coalesce(acknowledged_at, closed_at)`, sql`acknowledge_due_at`, now).as(
        'acknowledge',
      ),
      timesOf(sql`contained_at`, sql`contain_due_at`, now).as('contain'),
    ])
    .where('organization_id', '=', organizationId)
    .where('state', '<>', 'merged')
    .where('opened_at', '>=', start)
    .where('opened_at', '<', end)
    .groupBy('severity')
    .execute();
  const { without } = await tx
    .selectFrom('alert_groups as g')
    .select(sql<number>`count(*)`.as('without'))
    .where('organization_id', '=', organizationId)
    .where(
      sql<boolean>`not drill and dismissed and first_seen >= ${start} and first_seen < ${end}
      and not exists (select from incident_alerts where (organization_id, group_id) = (g.organization_id, g.id))`,
    )
    .executeTakeFirstOrThrow();
  const { targets } = await targetsOf(tx, organizationId);
  const sum = (column: 'total' | 'open' | 'confirmed'): number =>
    rows.reduce((total, row) => total + row[column], 0);
  return {
    total: sum('total'),
    open: sum('open'),
    confirmed: sum('confirmed'),
    alerts_without_incident: without,
    by_severity: severity.options.toReversed().flatMap((level) =>
      rows
        .filter((row) => row.severity === level)
        .map(({ total, acknowledge, contain }) => ({
          severity: level,
          total,
          acknowledge: { ...acknowledge, target_minutes: targets[level].acknowledge },
          contain: { ...contain, target_minutes: targets[level].contain },
        })),
    ),
  };
}
