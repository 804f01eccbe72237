import { sql, type Expression, type RawBuilder } from 'kysely';
import { DAY, SECOND } from '../../core/time';

/**
 * A host's first slot after `now`. Its id is random, and gives it a fixed place in the interval. So a
 * fleet's drills are spread evenly, and stay so after an outage.
 */
export function nextSlot(
  agentId: Expression<string>,
  intervalDays: Expression<number>,
  now: Date,
): RawBuilder<Date> {
  const seconds = sql`${Math.floor(now.getTime() / SECOND)}::bigint`;
  const interval = sql`(${intervalDays} * ${sql.lit(DAY / SECOND)})`;
  const offset = sql`(('x' || left(${agentId}::text, 8))::bit(32)::bigint % ${interval})`;
  return sql`to_timestamp(${seconds} + ${interval} - (${seconds} - ${offset}) % ${interval})`;
}
