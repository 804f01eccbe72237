import type { AlertHistory, alertHistoryQuery } from '@redoubt/shared-contracts/alert-history';
import { sql } from 'kysely';
import type { z } from 'zod';
import type { Scope } from '../access/scope';
import { groupsMatching } from '../alerts/queue';
import { badField } from '../http/refusal';
import type { Services } from '../services';
import { DAY, MINUTE, storableTime } from '../time';

type Query = z.output<typeof alertHistoryQuery>;

const MOST_DAYS = 400;

/** Every zone's midnight falls on a quarter of an hour, so the database need not know the zone. */
const SLOT = 15 * MINUTE;

/** A bare day is taken in UTC, and an end includes its day. */
function rangeOf({ start, end }: Query, now: Date): [number, number] {
  const isDay = (text: string): boolean => !text.includes('T');
  const [from, to] =
    start && end && Date.parse(start) > Date.parse(end) ? [end, start] : [start, end];
  const last = to ? storableTime(to).getTime() + (isDay(to) ? DAY - 1 : 0) : now.getTime();
  const first = from ? storableTime(from).getTime() : last - 30 * DAY;
  if (last - first > MOST_DAYS * DAY)
    throw badField('start', `The range can be ${MOST_DAYS} days long at most`);
  return [first, last];
}

export function alertHistory(
  { database, now }: Services,
  scope: Scope,
  query: Query,
): Promise<AlertHistory> {
  const [first, last] = rangeOf(query, now());
  const calendar = new Intl.DateTimeFormat('sv-SE', { timeZone: query.time_zone });
  const days = new Map<string, number>();
  for (let time = first; time < last; time += DAY / 2) days.set(calendar.format(time), 0);
  days.set(calendar.format(last), 0);

  return database.scoped(scope.organizationIds, async (tx) => {
    const total = sql<number>`count(*)`.as('total');
    const groups = groupsMatching(tx, { ...scope, variant: query.variant }, { drill: false })
      .where((eb) => eb.between('first_seen', new Date(first), new Date(last)))
      .select(total);

    const slots = await groups
      .select(
        sql<number>`floor(extract(epoch from first_seen) * 1000 / ${sql.lit(SLOT)})::bigint`.as(
          'slot',
        ),
      )
      .groupBy('slot')
      .execute();
    for (const { slot, total } of slots) {
      const day = calendar.format(slot * SLOT);
      days.set(day, (days.get(day) ?? 0) + total);
    }
    const took = (share: number): ReturnType<typeof sql<number | null>> =>
      sql`percentile_cont(${sql.lit(share)}) within group (order by extract(epoch from dismissed_at - first_seen) * 1000)`;
    const { median, p90, ...counts } = await groups
      .select([
        sql<number>`count(*) filter (where not dismissed)`.as('open'),
        took(0.5).as('median'),
        took(0.9).as('p90'),
      ])
      .executeTakeFirstOrThrow();
    const ranked = groups.orderBy('total', 'desc');
    return {
      ...counts,
      days: [...days].map(([day, total]) => ({ day, total })),
      customers: await ranked
        .innerJoin('organizations', 'organizations.id', 'organization_id')
        .select(['organizations.id as entity_id', 'name'])
        .groupBy('organizations.id')
        .orderBy('name')
        .execute(),
      rules: await ranked
        .select(['rule_id as id', sql<string>`max(rule_title)`.as('title')])
        .groupBy('rule_id')
        .orderBy('rule_id')
        .execute(),
      dismissal_ms: median === null || p90 === null ? null : { median, p90 },
    };
  });
}
