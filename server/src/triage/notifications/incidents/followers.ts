/** What the rest of the server needs of the channels that follow an incident. */
import { sql, type Expression, type SqlBool } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { ownOrInherited } from '../../../core/database/queries';
import type { Row } from '../../../core/database/tables';

/** Has the timer look at them again, after a change that is not one of their incident's own row. */
export async function recheckFollowers(
  tx: Queries,
  which: Expression<SqlBool>,
  now: Date,
): Promise<void> {
  // A locked one is being looked at.
  await sql`update incident_followers set check_at = ${now}
    where (organization_id, incident_id, channel_id) in (
      select organization_id, incident_id, channel_id from incident_followers
      where ${which} and told ->> 'state' <> 'ended' for update skip locked
    )`.execute(tx);
}

export async function nextEscalation(
  tx: Queries,
  { organization_id, id }: Pick<Row<'incidents'>, 'organization_id' | 'id'>,
): Promise<Date | null> {
  const inUse = tx
    .selectFrom('notification_channels')
    .select('id')
    .where(ownOrInherited(organization_id))
    .where('enabled', '=', true);
  const { at } = await tx
    .selectFrom('incident_followers')
    .select(({ fn }) => fn.min('escalate_at').as('at'))
    .where((eb) => eb.and({ organization_id, incident_id: id }))
    .where('channel_id', 'in', inUse)
    .executeTakeFirstOrThrow();
  return at;
}
