import type { MonthlyReport, monthlyReportQuery } from '@redoubt/shared-contracts/monthly-report';
import { sql, type RawBuilder } from 'kysely';
import type { z } from 'zod';
import { brandOfOrganization } from '../../core/brands/find-brand';
import type { Queries } from '../../core/database/database';
import { totalOf } from '../../core/database/queries';
import { statusAt } from '../../core/hosts/status';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { after, calendarOf, DAY, startOfDay } from '../../core/time';
import { countProtection } from '../../fleet/agent-queries/protection';
import type { Scope } from '../../identity/access/scope';
import { settingsOf } from '../../policy/layers/layers';
import { layersOf } from '../../policy/layers/stored';
import type { Groups } from '../../triage/alerts/queue';
import { figuresOf } from './alerts';
import { monthAfter } from './calendar';
import { drillsIn } from './drills';
import { incidentsIn } from './incidents';
import { catchUp } from '../../triage/incidents/joining/worker';

const count = (condition: RawBuilder<unknown>): RawBuilder<number> =>
  sql`count(*) filter (where ${condition})`;

async function coverageOf(
  tx: Queries,
  organization: Scope['organization'],
  start: Date,
  end: Date,
  now: Date,
): Promise<MonthlyReport['coverage']> {
  const atEnd = sql`enrolled_at < ${end} and (revoked_at is null or revoked_at >= ${end})`;
  const { present, online, with_gaps, ...month } = await tx
    .selectFrom('agents')
    .where('organization_id', '=', organization.entity_id)
    .select([
      count(atEnd).as('hosts'),
      count(sql`enrolled_at >= ${start} and enrolled_at < ${end}`).as('added'),
      count(sql`revoked_at >= ${start} and revoked_at < ${end}`).as('retired'),
      count(sql`${atEnd} and coalesce(last_poll, enrolled_at) < ${start}`).as('unheard'),
      count(sql`revoked_at is null`).as('present'),
      count(sql`${statusAt(now)} = 'online'`).as('online'),
      count(sql`revoked_at is null and coverage -> 'problems' <> '[]'`).as('with_gaps'),
    ])
    .executeTakeFirstOrThrow();
  const protection = await countProtection(tx, [organization], now);
  return { ...month, today: { hosts: present, online, with_gaps, protection } };
}

export async function readMonthlyReport(
  services: Services,
  organization: Scope['organization'],
  { time_zone, ...query }: z.output<typeof monthlyReportQuery>,
): Promise<MonthlyReport> {
  const { database, now } = services;
  const [id, at, dayOf] = [organization.entity_id, now(), calendarOf(time_zone)];
  const present = dayOf(at.getTime()).slice(0, 7);
  const month = query.month ?? monthAfter(present, -1);
  if (month > present) throw badField('month', 'This month has not begun');
  const startAt = (offset: number): Date => startOfDay(`${monthAfter(month, offset)}-01`, dayOf);
  const [start, end] = [startAt(0), startAt(1)];
  const brand = await brandOfOrganization(database.unscoped, organization.managed_by ?? id);

  function alertsIn(tx: Queries, [from, to] = [start, end]): Groups {
    return tx
      .selectFrom('alert_groups')
      .where('organization_id', '=', id)
      .where('drill', '=', false)
      .where('first_seen', '>=', from)
      .where('first_seen', '<', to);
  }
  await catchUp(services, [id]);
  const before = await database.scoped([id], (tx) => totalOf(alertsIn(tx, [startAt(-1), start])));
  const settings = settingsOf(await database.scoped([id], (tx) => layersOf(tx, id)));
  return {
    organization_name: organization.name,
    provider_name: organization.managed_by_name,
    brand,
    month,
    time_zone,
    made_at: at.toISOString(),
    in_progress: month === present,
    trimmed: start < after(at, -settings.keep_dismissed_alerts_days * DAY),
    coverage: await database.scoped([id], (tx) => coverageOf(tx, organization, start, end, at)),
    incidents: await database.scoped([id], (tx) => incidentsIn(tx, id, [start, end], at)),
    drills: await database.scoped([id], (tx) => drillsIn(tx, id, [start, end])),
    alerts: {
      ...(await database.scoped([id], (tx) => figuresOf(tx, alertsIn(tx), month, dayOf))),
      month_before: before.total,
    },
  };
}
