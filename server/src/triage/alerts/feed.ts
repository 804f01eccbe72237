/** Writes alerts' events to the feed, each with a copy of its group as it is then. */
import type { AlertEventType } from '@redoubt/shared-contracts/events';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { GroupRow } from './groups';

const NOT_IN_EVENTS = sql.lit(
  '{serial,notes,search_text,min_severity,min_file_count,max_file_count,was_stopped,last_withheld_at}',
);

interface Circumstances {
  at: Date;
  actor_name?: string;
  description?: string;
  note?: string | null;
}

/** The statement, for `groups` with the columns of `alert_groups`. `type` knows each of them as `g`. */
export function insertAlertEvents(
  groups: RawBuilder<unknown>,
  type: RawBuilder<AlertEventType>,
  { at, actor_name, description, note }: Circumstances,
): RawBuilder<unknown> {
  return sql`insert into feed_events (organization_id, type, at, variant, actor_name, description, note, subject)
    select g.organization_id, ${type}, ${at}::timestamptz, g.variant,
      ${actor_name ?? null}::text, ${description ?? null}::text, ${note ?? null}::text,
      (to_jsonb(g) - ${NOT_IN_EVENTS}::text[]) || (
        select jsonb_build_object('source', source, 'clock_skew_ms', clock_skew_ms,
          'organization_name', (select name from organizations where id = g.organization_id))
        from agents where (organization_id, id) = (g.organization_id, g.agent_id))
    from ${groups} as g order by g.serial`;
}

/** Call it after the change, with the groups' hosts locked. */
export async function addAlertsToFeed(
  tx: Queries,
  type: AlertEventType,
  groups: Pick<GroupRow, 'organization_id' | 'id'>[],
  circumstances: Circumstances,
): Promise<void> {
  const organizationIds = [...new Set(groups.map((group) => group.organization_id))];
  const rows = sql`(select * from alert_groups where organization_id = any(${organizationIds}::uuid[])
    and id = any(${groups.map(({ id }) => id)}::uuid[]))`;
  await insertAlertEvents(rows, sql`${type}::text`, circumstances).execute(tx);
}

export async function addSplitToFeed(
  tx: Queries,
  group: GroupRow,
  newId: string,
  by: Circumstances,
): Promise<void> {
  await addAlertsToFeed(tx, 'alert.split', [group], {
    ...by,
    description: `Findings that had not been seen became the alert ${newId}.`,
  });
  await addAlertsToFeed(tx, 'alert.opened', [{ ...group, id: newId }], {
    ...by,
    description: `Split off the alert ${group.id}.`,
  });
}
