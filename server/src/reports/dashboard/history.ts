import type { AlertHistory, alertHistoryQuery } from '@redoubt/shared-contracts/alert-history';
import { sql } from 'kysely';
import { jsonArrayFrom } from 'kysely/helpers/postgres';
import type { z } from 'zod';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { calendarOf, DAY, storableTime } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { groupsMatching } from '../../triage/alerts/queue';
import { dismissalTimes, slotsOf, TOTAL, totalsByDay, withAlerts } from './figures';

type Query = z.output<typeof alertHistoryQuery>;

const MAX_DAYS = 400;

/** A bare day is taken in UTC, and an end includes its day. */
function rangeOf({ start, end }: Query, now: Date): [number, number] {
  const isDay = (text: string): boolean => !text.includes('T');
  const [from, to] =
    start && end && Date.parse(start) > Date.parse(end) ? [end, start] : [start, end];
  const last = to ? storableTime(to).getTime() + (isDay(to) ? DAY - 1 : 0) : now.getTime();
  const first = from ? storableTime(from).getTime() : last - 30 * DAY;
  if (last - first > MAX_DAYS * DAY)
    throw badField('start', `The range can be ${MAX_DAYS} days long at most`);
  return [first, last];
}

export function alertHistory(
  { database, now }: Services,
  scope: Scope,
  query: Query,
): Promise<AlertHistory> {
  const [first, last] = rangeOf(query, now());
  const dayOf = calendarOf(query.time_zone);
  const days = new Set<string>();
  for (let time = first; time < last; time += DAY / 2) days.add(dayOf(time));
  days.add(dayOf(last));

  return database.scoped(scope.organizationIds, async (tx) => {
    const inRange = groupsMatching(
      tx,
      { ...scope, variant: query.variant },
      { drill: false },
    ).where((eb) => eb.between('first_seen', new Date(first), new Date(last)));
    const groups = tx.selectFrom('alert_groups');
    const byCustomer = groups
      .select([
        'organization_id',
        TOTAL,
        sql<number>`count(*) filter (where not dismissed)`.as('open'),
      ])
      .groupBy('organization_id');
    const { slots, customers, ...figures } = await withAlerts(tx, inRange, [
      'organization_id',
      'dismissed',
      'rule_id',
      'rule_title',
    ])
      .selectNoFrom([
        slotsOf(groups).as('slots'),
        dismissalTimes(groups).as('dismissal_ms'),
        jsonArrayFrom(
          tx
            .selectFrom(byCustomer.as('counts'))
            .innerJoin('organizations', 'organizations.id', 'organization_id')
            .select(['id as entity_id', 'name', 'total', 'open'])
            .orderBy('total', 'desc')
            .orderBy('name'),
        ).as('customers'),
        jsonArrayFrom(
          groups
            .select(['rule_id as id', sql<string>`max(rule_title)`.as('title'), TOTAL])
            .groupBy('rule_id')
            .orderBy('total', 'desc')
            .orderBy('rule_id'),
        ).as('rules'),
      ])
      .executeTakeFirstOrThrow();
    const byDay = totalsByDay(slots, dayOf);
    return {
      ...figures,
      total: customers.reduce((sum, { total }) => sum + total, 0),
      open: customers.reduce((sum, { open }) => sum + open, 0),
      days: [...days].map((day) => ({ day, total: byDay.get(day) ?? 0 })),
      customers: customers.map(({ entity_id, name, total }) => ({ entity_id, name, total })),
    };
  });
}
