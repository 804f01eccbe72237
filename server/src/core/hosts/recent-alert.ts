import { sql, type RawBuilder } from 'kysely';

/** For a query on `agents`: it has an open alert, other than a drill's, with a finding after `since`. */
export function hasOpenAlertSince(since: Date): RawBuilder<boolean> {
  return sql`exists (select from alert_groups
    where organization_id = agents.organization_id and agent_id = agents.id
      and not dismissed and not drill and last_seen > ${since})`;
}
