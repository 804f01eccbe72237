/** Puts new alerts into incidents, and merges the incidents that they connect. */
import { sql } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { json } from '../../../core/database/text';
import { mergeIncidents, openIncidents, readIncidents } from '../store';
import { clustersOf, type Occurrence } from './clusters';
import type { IndicatorRow, Member } from './read-findings';

export interface Joining {
  members: Member[];
  indicators: IndicatorRow[];
  /** The incidents whose alerts may join no other. */
  closed: Set<string>;
}

/** Those of open incidents, in the same windows as these or the next ones. */
async function storedOccurrences(
  tx: Queries,
  organizationId: string,
  indicators: IndicatorRow[],
): Promise<Occurrence[]> {
  const wanted = new Map(
    indicators.flatMap(({ key, slot }) =>
      [slot - 1, slot, slot + 1].map((near) => [`${key} ${near}`, { key, slot: near }] as const),
    ),
  );
  if (!wanted.size) return [];
  const { rows } = await sql<Occurrence>`
    select found.* from jsonb_to_recordset(${json([...wanted.values()])}::jsonb) as wanted (key uuid, slot integer),
    lateral (
      select a.key, a.kind, m.incident_id as node,
        min(a.first_event_at) as first_event_at, max(a.last_event_at) as last_event_at
      from alert_indicators a,
        lateral (select incident_id from incident_alerts
          where (organization_id, group_id) = (a.organization_id, a.group_id) and not is_harmless offset 0) as m
      where (a.key, a.organization_id, a.slot) = (wanted.key, ${organizationId}, wanted.slot) and joins
      group by 1, 2, 3
    ) as found
    where (select state <> 'closed' from incidents where organization_id = ${organizationId} and id = node)
    order by found.last_event_at desc, node`.execute(tx);
  return rows;
}

/** Sets each member's `incident_id`. Returns the ids of the incidents that were merged into others. */
export async function join(
  tx: Queries,
  organizationId: string,
  { members, indicators, closed }: Joining,
  at: Date,
): Promise<string[]> {
  const nodeOf = (member: Member): string => member.incident_id || member.group_id;
  const active = new Map(
    members.filter((each) => !closed.has(each.incident_id)).map((each) => [each.group_id, each]),
  );
  const joining = indicators.filter(({ joins, group_id }) => joins && active.has(group_id));
  if (!joining.length) return [];
  const stored = await storedOccurrences(tx, organizationId, joining);
  const added = joining.map((each) => ({ ...each, node: nodeOf(active.get(each.group_id)!) }));
  // An alert without an incident is a node under its own id.
  const nodes = [...new Set([...stored, ...added].map(({ node }) => node))];
  const ids = nodes.filter((node) => !active.has(node));
  const known = ids.length ? await readIncidents(tx, organizationId, ids) : [];
  const byId = new Map(known.map((incident) => [incident.id, incident]));
  const clusters = clustersOf(added, stored, (node) => byId.get(node)?.splits ?? []);

  const incidentOf = new Map<string, string>();
  const merged: string[] = [];
  const withoutIncident: string[][] = [];
  for (const cluster of clusters) {
    const [oldest, ...others] = cluster.nodes
      .flatMap((node) => byId.get(node) ?? [])
      .sort((one, other) => one.number - other.number);
    if (!oldest) withoutIncident.push(cluster.nodes);
    else for (const node of cluster.nodes) incidentOf.set(node, oldest.id);
    if (oldest && others.length) await mergeIncidents(tx, oldest, others, { at, actor_name: null });
    merged.push(...others.map(({ id }) => id));
  }
  const opened = await openIncidents(tx, organizationId, withoutIncident.length, at);
  for (const [index, { id }] of opened.entries())
    for (const node of withoutIncident[index] ?? []) incidentOf.set(node, id);
  for (const member of members)
    member.incident_id = incidentOf.get(nodeOf(member)) ?? member.incident_id;
  return merged;
}
