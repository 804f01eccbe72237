/** The writes that joining and analysts share. All need `lockIncidents`. */
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among, chunksOf } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { recheckFollowers } from '../notifications/followers';
import { listOf } from '../wording';
import { addIncidentToFeed } from './feed';

/** "inci" in ASCII. */
const LOCK_CLASS = 0x696e6369;

export type IncidentRow = Row<'incidents'>;
export type IncidentKey = Pick<IncidentRow, 'organization_id' | 'id'>;
export type NewEvent = Pick<
  Row<'incident_events'>,
  'kind' | 'at' | 'actor_name' | 'description'
> & {
  note?: string | null;
};

/** One transaction at a time changes an organization's incidents. It comes before any lock on a row. */
export async function lockIncidents(tx: Queries, organizationId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCK_CLASS}, hashtext(${organizationId}))`.execute(tx);
}

export function readIncidents(
  tx: Queries,
  organizationId: string,
  ids: string[],
): Promise<IncidentRow[]> {
  return tx
    .selectFrom('incidents')
    .selectAll()
    .where('organization_id', '=', organizationId)
    .where(among('id', ids))
    .orderBy('number')
    .execute();
}

export async function updateIncident(
  tx: Queries,
  { organization_id, id }: IncidentKey,
  changes: Partial<IncidentRow>,
): Promise<void> {
  await tx
    .updateTable('incidents')
    .set(changes)
    .where((eb) => eb.and({ organization_id, id }))
    .execute();
}

export async function addEvents(tx: Queries, events: [IncidentKey, NewEvent][]): Promise<void> {
  const rows = events.map(([{ organization_id, id }, event]) => ({
    ...event,
    organization_id,
    incident_id: id,
  }));
  for (const chunk of chunksOf(rows))
    await tx.insertInto('incident_events').values(chunk).execute();
  for (const [key, event] of events)
    addIncidentToFeed(tx, key, { ...event, type: `incident.${event.kind}` });
}

/** Empty ones. They must be given alerts, and then be refreshed. */
export async function openIncidents(
  tx: Queries,
  organization_id: string,
  count: number,
  at: Date,
): Promise<(IncidentKey & Pick<IncidentRow, 'number'>)[]> {
  if (count === 0) return [];
  const ids = Array.from({ length: count }, () => randomUUID());
  const { rows } = await sql<IncidentKey & Pick<IncidentRow, 'number'>>`
    with counter as (
      insert into incident_numbers (organization_id, number) values (${organization_id}, ${count})
      on conflict (organization_id) do update set number = incident_numbers.number + excluded.number
      returning number - ${count}::int as before
    )
    insert into incidents (organization_id, id, number, first_event_at, last_event_at, opened_at,
      acknowledge_due_at, contain_due_at)
    select ${organization_id}::uuid, id, before + place, at, at, at, at, at
    from counter, unnest(${ids}::uuid[]) with ordinality as opened (id, place),
      cast(${at} as timestamptz) as at
    returning organization_id, id, number`.execute(tx);
  return rows.sort((one, other) => one.number - other.number);
}

/** No one's work is lost: notes, ticks and summaries all stay, and so does the earliest acknowledgement. */
export async function mergeIncidents(
  tx: Queries,
  into: IncidentRow,
  others: IncidentRow[],
  by: Pick<NewEvent, 'at' | 'actor_name'>,
): Promise<void> {
  const all = [into, ...others];
  const ids = others.map(({ id }) => id);
  const own = sql<boolean>`organization_id = ${into.organization_id}`;
  for (const table of ['incident_alerts', 'incident_events'] as const) {
    const moved = tx.updateTable(table).set({ incident_id: into.id });
    await moved.where(own).where(among('incident_id', ids)).execute();
  }
  await tx
    .updateTable('incidents')
    .set({ state: 'merged', merged_into: into.id })
    .where(own)
    .where((eb) => eb.or([among('id', ids), among('merged_into', ids)]))
    .execute();
  await recheckFollowers(tx, sql`${own} and ${among('incident_id', ids)}`, by.at);

  const earliest = (
    column: 'acknowledged_at' | 'acknowledge_due_at' | 'summary_at',
  ): IncidentRow[] =>
    all.filter((each) => each[column]).sort((one, other) => +one[column]! - +other[column]!);
  const { owner_id, owner_name } = all.find((each) => each.owner_id) ?? into;
  const { summary_by, summary_at } = earliest('summary_at').at(-1) ?? into;
  const [acknowledged = into] = earliest('acknowledged_at');
  const isCriticalSeen = all.some((each) => each.acknowledged_severity === 'critical');
  const splits = new Set(all.flatMap((each) => each.splits));
  await updateIncident(tx, into, {
    owner_id,
    owner_name,
    ticket_url: all.find((each) => each.ticket_url)?.ticket_url,
    summary: [...new Set(all.map(({ summary }) => summary))].filter(Boolean).join('\n\n'),
    summary_by,
    summary_at,
    acknowledge_due_at: earliest('acknowledge_due_at')[0]?.acknowledge_due_at,
    acknowledged_at: acknowledged.acknowledged_at,
    acknowledged_severity: isCriticalSeen ? 'critical' : acknowledged.acknowledged_severity,
    splits: [...splits].filter((split) => !splits.has(-split)),
  });
  const numbers = listOf(others.map(({ number }) => `#${number}`));
  const description = by.actor_name
    ? `Merged ${numbers} into #${into.number}.`
    : `An alert connected ${numbers} with #${into.number}, so they became one.`;
  for (const other of others)
    addIncidentToFeed(tx, other, { ...by, type: 'incident.merged_away', description });
  await addEvents(tx, [[into, { ...by, kind: 'merged', description }]]);
}
