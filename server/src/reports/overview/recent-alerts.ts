import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { preferHashing } from '../../core/database/queries';
import { calendarOf, DAY, startOfDay } from '../../core/time';
import type { Survey } from './task';

type RecentAlerts = OrganizationOverview['alerts'];

const DAYS = 30;

/** By organization. A variant that is turned off has no queue to link to, and is left out. */
export async function recentAlerts(
  tx: Queries,
  { organizations, ids, now }: Survey,
  timeZone: string,
): Promise<Map<string, RecentAlerts>> {
  const dayOf = calendarOf(timeZone);
  const today = Date.parse(dayOf(now.getTime()));
  const dayAt = (index: number): string =>
    new Date(today - (DAYS - 1 - index) * DAY).toISOString().slice(0, 10);
  const starts = Array.from({ length: DAYS }, (_, index) =>
    startOfDay(dayAt(index), dayOf).toISOString(),
  );

  await preferHashing(tx);
  const { rows } = await sql<{
    organization_id: string;
    variant: Variant;
    days: number[];
    totals: number[];
  }>`select organization_id, variant, json_agg(day) as days, json_agg(total) as totals from (
      select organization_id, variant, width_bucket(first_seen, ${starts}::timestamptz[]) - 1 as day,
        count(*)::int as total
      from alert_groups
      where variant in ('ransomware', 'wiper') and first_seen >= ${starts[0]} and not drill
        and organization_id = any(${ids}::uuid[])
      group by 1, 2, 3
    ) as by_day group by 1, 2`.execute(tx);

  const recent = new Map(
    ids.map((id): [string, RecentAlerts] => [
      id,
      {
        first_day: dayAt(0),
        total: 0,
        by_variant: { ransomware: 0, wiper: 0 },
        by_day: starts.map(() => 0),
      },
    ]),
  );
  for (const { organization_id, variant, days, totals } of rows) {
    if (!organizations.get(organization_id)?.variants.includes(variant)) continue;
    const own = recent.get(organization_id) as RecentAlerts;
    for (const [index, day] of days.entries()) {
      const total = totals[index] ?? 0;
      own.total += total;
      own.by_variant[variant] += total;
      own.by_day[day] = (own.by_day[day] ?? 0) + total;
    }
  }
  return recent;
}
