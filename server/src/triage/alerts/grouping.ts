/** Puts one host's new findings into groups, in two statements however many groups there are. */
import { randomUUID } from 'node:crypto';
import type { AlertEventType } from '@redoubt/shared-contracts/events';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import { ofAgent, type Host } from '../../core/hosts/keys';
import { insertAlertEvents } from './feed';
import { tallyColumns, type GroupRow } from './groups';
import type { Siblings } from './program';
import { combine, tallyOf, type Tally } from './tally';

export interface Addition {
  id: string;
  key: string;
  findings: Siblings;
  /** The group as it was, unless these findings open it. */
  open: GroupRow | undefined;
  /** With these findings. */
  tally: Tally;
}

type Keyed = [key: string, Siblings][];

/** The host must be locked. */
export async function addToGroups(
  tx: Queries,
  host: Host,
  byKey: Keyed,
  at: Date,
): Promise<Addition[]> {
  if (!byKey.length) return [];
  const known = await openGroupsOf(tx, host, byKey);
  const additions = byKey.map(([key, findings]): Addition => {
    const open = known.get(key);
    const added = findings.map((finding) => tallyOf(finding, at)).reduce(combine);
    const tally = open ? combine(open, added) : added;
    return { id: open?.id ?? randomUUID(), key, findings, open, tally };
  });
  await saveGroups(tx, host, additions, at);
  return additions;
}

/** Only the newest group of a key receives findings, so an older one can always be reopened. */
async function openGroupsOf(tx: Queries, host: Host, byKey: Keyed): Promise<Map<string, GroupRow>> {
  const keys = byKey.map(([key]) => key);
  const variants = [...new Set(byKey.map(([, [first]]) => first.variant))];
  // One scan for all: with few statistics, a look-up for each key reads all the host's groups each time.
  const newest = await tx
    .selectFrom('alert_groups')
    .distinctOn('group_key')
    .selectAll()
    .where(ofAgent(host))
    .where('variant', 'in', variants)
    .where(sql<boolean>`group_key = any(${keys}::text[])`)
    .orderBy('group_key')
    .orderBy('serial', 'desc')
    .execute();
  return new Map(newest.filter((row) => !row.dismissed).map((row) => [row.group_key, row]));
}

function eventTypeOf({ open, tally }: Addition): AlertEventType {
  if (!open) return 'alert.opened';
  return tally.severity === open.severity ? 'alert.updated' : 'alert.severity_raised';
}

function eventTypes(additions: Addition[]): RawBuilder<AlertEventType> {
  const byId = Object.fromEntries(additions.map((each) => [each.id, eventTypeOf(each)]));
  return sql`${json(byId)}::jsonb ->> g.id::text`;
}

/** The same statement writes their events to the feed, and notes the change for their incidents. */
async function saveGroups(tx: Queries, host: Host, additions: Addition[], at: Date): Promise<void> {
  const { organization_id, id: agent_id, hostname } = host;
  const changes = additions.map(({ tally }) => {
    const { process, response, remote_client } = tally;
    return { ...tallyColumns(tally), process, response, remote_client, hostname };
  });
  const rows = additions.map(({ id, key, findings: [{ variant, drill }] }, index) => {
    return { organization_id, id, agent_id, variant, group_key: key, drill, ...changes[index] };
  });
  const columns = sql.raw(Object.keys(rows[0] ?? {}).join(', '));
  const updates = Object.keys(changes[0] ?? {}).map((name) => `${name} = excluded.${name}`);
  await sql`with saved as (insert into alert_groups (agent_name, ${columns})
    select (select name from agents where organization_id = ${organization_id} and id = ${agent_id}),
      ${columns}
    from jsonb_populate_recordset(null::alert_groups, ${json(rows)}::jsonb)
    on conflict (organization_id, id) do update set ${sql.raw(updates.join(', '))}
    returning *),
    events as (${insertAlertEvents(sql`saved`, eventTypes(additions), { at })})
    insert into incident_tasks (organization_id, agent_id, group_id)
    select organization_id, agent_id, id from saved where not drill`.execute(tx);
}
