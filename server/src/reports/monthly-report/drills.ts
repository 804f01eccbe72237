import type { MonthlyReport } from '@redoubt/shared-contracts/monthly-report';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';

/** The drills whose results came in a month. */
export async function drillsIn(
  tx: Queries,
  organizationId: string,
  [start, end]: [Date, Date],
): Promise<MonthlyReport['drills']> {
  const { rows } = await sql<MonthlyReport['drills']>`
    with by_variant as (
      select agent_id, count(*) filter (where passed) as passed, count(*) filter (where not passed) as failed,
        (array_agg(passed order by at desc, passed))[1] as last_passed
      from drills
      where organization_id = ${organizationId} and at >= ${start} and at < ${end} and passed is not null
      group by agent_id, variant
    )
    select coalesce(sum(passed), 0)::int as passed, coalesce(sum(failed), 0)::int as failed,
      count(distinct agent_id) as hosts,
      count(distinct agent_id) filter (where not last_passed) as hosts_failing
    from by_variant`.execute(tx);
  return rows[0] as MonthlyReport['drills'];
}
