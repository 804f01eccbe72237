import { sql, type Expression, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { StoredEvent } from './subjects';

/**
 * For a query that has an organization as `o`: its numbered events after a position. An alert is left
 * out while its variant is turned off, as it is everywhere.
 */
export function eventsAfter(position: number | Expression<unknown>): RawBuilder<unknown> {
  return sql`feed_events e where e.organization_id = o.id and e.position > ${position}
    and (e.variant is null or e.variant = any(o.variants))`;
}

/** The page is found in the index, one organization at a time, so that quiet ones cost nothing. */
export async function readStored(
  tx: Queries,
  organizationIds: readonly string[],
  position: number,
  limit: number,
): Promise<StoredEvent[]> {
  const { rows } = await sql<StoredEvent>`
    select event.* from (
      select o.id, next.position from organizations o, lateral (
        select position from ${eventsAfter(position)} order by position limit ${limit}
      ) as next
      where ${among('o.id', organizationIds)} order by next.position limit ${limit}
    ) as page, lateral (
      select * from feed_events where organization_id = page.id and position = page.position offset 0
    ) as event
    order by event.position`.execute(tx);
  return rows;
}
