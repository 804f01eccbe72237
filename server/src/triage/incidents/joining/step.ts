/** One transaction's worth of an organization's tasks. */
import { sql } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among } from '../../../core/database/queries';
import { json } from '../../../core/database/text';
import type { Services } from '../../../core/services';
import { addIncidentTasks } from '../../alerts/incident-tasks';
import { reviewContainment } from '../containment';
import { refreshIncidents } from '../refresh';
import { addEvents, lockIncidents } from '../store';
import { join } from './join';
import {
  readRuns,
  withRuns,
  type Alert,
  type FindingRange,
  type IndicatorRow,
  type Member,
} from './read-findings';
import { matchHosts } from './same-hosts';

const STEP = { tasks: 200, findings: 2000 };

async function takeTasks(
  tx: Queries,
  organizationId: string,
): Promise<{ agent_id: string; group_id: string | null; matches_hosts: boolean }[]> {
  const own = tx.selectFrom('incident_tasks').where('organization_id', '=', organizationId);
  return tx
    .deleteFrom('incident_tasks')
    .where('organization_id', '=', organizationId)
    .where(
      sql<boolean>`serial = any(array${own.select('serial').orderBy('serial').limit(STEP.tasks)})`,
    )
    .returning(['agent_id', 'group_id', 'matches_hosts'])
    .execute();
}

/** After its agent is revoked, a machine stays one host for as long as an open incident has it so. */
const SAME_HOST_AS = sql<string | null>`coalesce(
  (select same_host_as from agents where (organization_id, id) = (g.organization_id, g.agent_id)),
  (select m.agent_id from incident_alerts m
    where (m.organization_id, logged_by) = (g.organization_id, g.agent_id)
      and (select state <> 'closed' from incidents
        where (organization_id, id) = (m.organization_id, m.incident_id))
    limit 1))`;

function readAlerts(tx: Queries, organizationId: string, ids: string[]): Promise<Alert[]> {
  return tx
    .selectFrom('alert_groups as g')
    .select(['organization_id', 'id', 'agent_id', 'hostname', 'count', 'dismissed', 'verdict'])
    .select(['process_name', 'script_name', 'remote_client'])
    .select(SAME_HOST_AS.as('same_host_as'))
    .select(
      sql<number>`(select clock_skew_ms from agents
        where (organization_id, id) = (g.organization_id, g.agent_id))`.as('clock_skew_ms'),
    )
    .where('organization_id', '=', organizationId)
    .where(among('id', ids))
    .orderBy('serial')
    .execute();
}

function readMembers(
  tx: Queries,
  organizationId: string,
  ids: string[],
): Promise<(Member & { is_closed: boolean })[]> {
  return tx
    .selectFrom('incident_alerts as m')
    .selectAll()
    .select(
      sql<boolean>`(select state = 'closed' from incidents
        where (organization_id, id) = (m.organization_id, m.incident_id))`.as('is_closed'),
    )
    .where('organization_id', '=', organizationId)
    .where(among('group_id', ids))
    .execute();
}

/** An incident with an open alert is open. */
async function reopen(
  tx: Queries,
  organization_id: string,
  ids: string[],
  at: Date,
): Promise<void> {
  if (!ids.length) return;
  await tx
    .updateTable('incidents')
    .set({ state: 'new', closed_at: null, closed_by: null, verdict: null })
    .where('organization_id', '=', organization_id)
    .where(among('id', ids))
    .execute();
  for (const id of ids) {
    const last = await sql<{ actor_name: string }>`select actor_name from alert_events
      join incident_alerts using (organization_id, group_id)
      where organization_id = ${organization_id} and incident_id = ${id} and kind = 'reopened'
      order by serial desc limit 1`.execute(tx);
    const actor_name = last.rows[0]?.actor_name ?? null;
    await addEvents(tx, [
      [
        { organization_id, id },
        { kind: 'reopened', at, actor_name, description: 'Reopened it.' },
      ],
    ]);
  }
}

async function save(
  tx: Queries,
  organizationId: string,
  members: Member[],
  indicators: IndicatorRow[],
  readAgain: string[],
): Promise<void> {
  if (!members.length) return;
  const updates = Object.keys(members[0] ?? {}).map((name) => `${name} = excluded.${name}`);
  await sql`insert into incident_alerts
    select * from jsonb_populate_recordset(null::incident_alerts, ${json(members)}::jsonb)
    on conflict (organization_id, group_id) do update set ${sql.raw(updates.join(', '))}`.execute(
    tx,
  );
  if (readAgain.length) {
    await tx
      .deleteFrom('alert_indicators')
      .where('organization_id', '=', organizationId)
      .where(among('group_id', readAgain))
      .execute();
  }
  if (!indicators.length) return;
  await sql`insert into alert_indicators as known
    select * from jsonb_populate_recordset(null::alert_indicators, ${json(indicators)}::jsonb)
    on conflict (organization_id, group_id, key, slot) do update set
      is_ancestor = known.is_ancestor and excluded.is_ancestor,
      first_event_at = least(known.first_event_at, excluded.first_event_at),
      last_event_at = greatest(known.last_event_at, excluded.last_event_at)`.execute(tx);
}

/** Gives the ids of the incidents that have changed and of the alerts' hosts, and whether an alert has findings left to read. */
async function followAlerts(
  tx: Queries,
  organizationId: string,
  ids: string[],
  at: Date,
): Promise<{ changed: string[]; hosts: string[]; hasUnread: boolean }> {
  if (!ids.length) return { changed: [], hosts: [], hasUnread: false };
  const alerts = await readAlerts(tx, organizationId, ids);
  const known = new Map<string, Member>();
  const closed = new Set<string>();
  for (const { is_closed, ...member } of await readMembers(tx, organizationId, ids)) {
    known.set(member.group_id, member);
    if (is_closed) closed.add(member.incident_id);
  }

  const reopened = new Set<string>();
  const ranges = new Map<Alert, FindingRange>();
  let allowance = STEP.findings;
  for (const alert of alerts) {
    const { findings_read = 0, incident_id = '', is_harmless = false } = known.get(alert.id) ?? {};
    const isReopened = !alert.dismissed && closed.has(incident_id);
    if (isReopened) reopened.add(incident_id);
    // It is read anew if it has lost findings to a split, or may join what it could not meanwhile.
    const isStale = isReopened || (is_harmless && !alert.dismissed) || alert.count < findings_read;
    const after = isStale ? 0 : findings_read;
    const last = Math.min(alert.count, after + Math.max(allowance, 1));
    allowance -= last - after;
    ranges.set(alert, { group_id: alert.id, after, last });
  }
  await reopen(tx, organizationId, [...reopened], at);
  for (const id of reopened) closed.delete(id);

  const unread = [...ranges.values()].filter(({ after, last }) => last > after);
  const runs = await readRuns(tx, organizationId, unread);
  const read = [...ranges].flatMap(([alert, range]) => {
    const own = runs.filter(({ group_id }) => group_id === alert.id);
    // Retention, or a split whose own task follows, has just taken its findings.
    if (range.after === 0 && !own.length) return [];
    return withRuns(alert, known.get(alert.id), range, own);
  });
  const members = read.map(({ member }) => member);
  const indicators = read.flatMap((each) => each.indicators);
  const merged = await join(tx, organizationId, { members, indicators, closed }, at);
  const readAgain = members
    .map(({ group_id }) => group_id)
    .filter((id) => known.has(id) && unread.some((each) => each.group_id === id && !each.after));
  await save(tx, organizationId, members, indicators, readAgain);
  const unfinished = [...ranges].flatMap(([alert, { last }]) => (last < alert.count ? alert : []));
  await addIncidentTasks(tx, unfinished);
  const changed = [...merged, ...members.map(({ incident_id }) => incident_id)];
  const hosts = members.map(({ agent_id }) => agent_id);
  return { changed, hosts, hasUnread: unfinished.length > 0 };
}

/** Says whether it may have left tasks. */
export function takeStep(services: Services, organizationId: string): Promise<boolean> {
  return services.database.scoped([organizationId], async (tx) => {
    await lockIncidents(tx, organizationId);
    const tasks = await takeTasks(tx, organizationId);
    if (!tasks.length) return false;
    const at = services.now();
    const hasMoved =
      tasks.some(({ matches_hosts }) => matches_hosts) &&
      (await matchHosts(services, tx, organizationId));
    const alertIds = [...new Set(tasks.flatMap(({ group_id }) => group_id ?? []))];
    const { changed, hosts, hasUnread } = await followAlerts(tx, organizationId, alertIds, at);
    const reviewed = [...new Set([...hosts, ...tasks.map(({ agent_id }) => agent_id)])];
    changed.push(...(await reviewContainment(tx, organizationId, reviewed, at)));
    await refreshIncidents(services, tx, organizationId, changed);
    return hasUnread || hasMoved || tasks.length === STEP.tasks;
  });
}
