/** Works out an incident's counts, times and state from its alerts. */
import type { Verdict } from '@redoubt/shared-contracts/alerts';
import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { IncidentState, ResponseTargets } from '@redoubt/shared-contracts/incidents';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import type { Services } from '../../core/services';
import { addRefreshToFeed } from './feed';
import { tellFollowers } from './paging/follow';
import { isWorse } from './paging/topics';
import {
  addEvents,
  readIncidents,
  type IncidentKey,
  type IncidentRow,
  type NewEvent,
} from './store';
import { dueTimes, targetsOf } from './targets';

/** Of its alerts' verdicts, an incident takes the first of these. */
const VERDICTS: Verdict[] = ['true_positive', 'test', 'benign', 'false_positive'];

type Sums = Pick<
  IncidentRow,
  | 'id'
  | 'severity'
  | 'variants'
  | 'program'
  | 'account'
  | 'first_agent_id'
  | 'host_count'
  | 'contained_host_count'
  | 'alert_count'
  | 'open_alert_count'
  | 'first_event_at'
  | 'last_event_at'
  | 'opened_at'
  | 'contained_at'
  | 'closed_at'
  | 'closed_by'
  | 'verdict'
> & { last_verdict: Verdict | null };

/** Alerts that were judged harmless count toward the story only if all were. */
async function sumsOf(tx: Queries, organizationId: string, ids: string[]): Promise<Sums[]> {
  const preferReal = (aggregate: string): unknown =>
    sql.raw(`coalesce(${aggregate} filter (where not is_harmless), ${aggregate})`);
  const { rows } = await sql<Sums>`
    select wanted.id, sums.*, (
      select ${preferReal('mode() within group (order by account collate "C")')} from incident_alerts
      where organization_id = ${organizationId} and incident_id = wanted.id and program = sums.program
    ) as account
    from unnest(${ids}::uuid[]) as wanted (id), lateral (
      select ${preferReal('max(severity)')} as severity,
        array_agg(distinct variant) as variants,
        coalesce(mode() within group (order by program collate "C") filter (where not is_program_common and not is_harmless),
          ${preferReal('mode() within group (order by program collate "C")')}) as program,
        (array_agg(agent_id order by is_harmless, first_event_at, hostname collate "C", agent_id))[1] as first_agent_id,
        count(distinct agent_id) as host_count,
        count(distinct agent_id) - count(distinct agent_id) filter (where contained_at is null) as contained_host_count,
        count(*) as alert_count,
        count(*) filter (where not dismissed) as open_alert_count,
        ${preferReal('min(first_event_at)')} as first_event_at,
        ${preferReal('max(last_event_at)')} as last_event_at,
        min(first_seen) as opened_at,
        case when bool_and(contained_at is not null)
          then max(contained_at) filter (where contained_by <> 'harmless') end as contained_at,
        max(dismissed_at) as closed_at,
        (array_agg(dismissed_by order by dismissed_at desc) filter (where dismissed))[1] as closed_by,
        (array_agg(verdict order by dismissed_at desc) filter (where dismissed))[1] as last_verdict,
        (${VERDICTS}::text[])[min(array_position(${VERDICTS}::text[], verdict))] as verdict
      from incident_alerts m, lateral (
        select severity, variant, hostname, first_seen, dismissed, dismissed_at, dismissed_by, verdict
        from alert_groups where (organization_id, id) = (m.organization_id, m.group_id) offset 0
      ) as g
      where organization_id = ${organizationId} and incident_id = wanted.id
    ) as sums where alert_count > 0`.execute(tx);
  return rows;
}

/** One that has become critical since it was acknowledged asks for that again. */
function stateOf(incident: IncidentRow): IncidentState {
  const { closed_at, acknowledged_at, acknowledged_severity, severity, contained_at } = incident;
  if (closed_at) return 'closed';
  if (!acknowledged_at || (severity === 'critical' && acknowledged_severity !== severity))
    return 'new';
  return contained_at ? 'contained' : 'acknowledged';
}

function refreshed(was: IncidentRow, sums: Sums, targets: ResponseTargets): IncidentRow {
  const { closed_at, closed_by, verdict, last_verdict, contained_at, opened_at, ...counts } = sums;
  if (was.state === 'closed') return { ...was, ...counts, verdict: was.verdict ?? verdict };
  // A closing has announced its verdict, which holds only if it was the one to dismiss the last alerts.
  const final = was.verdict && was.verdict === last_verdict ? was.verdict : verdict;
  const due = dueTimes(targets, sums.severity, opened_at);
  const isSameStart = +was.opened_at === +opened_at && was.severity === sums.severity;
  const is: IncidentRow = {
    ...was,
    ...counts,
    opened_at,
    contained_at: contained_at && contained_at < opened_at ? opened_at : contained_at,
    acknowledge_due_at: was.acknowledged_at ? was.acknowledge_due_at : due.acknowledge_due_at,
    contain_due_at: was.contained_at && isSameStart ? was.contain_due_at : due.contain_due_at,
    ...(sums.open_alert_count === 0 && { closed_at, closed_by, verdict: final }),
  };
  return { ...is, state: stateOf(is) };
}

function eventsBetween(was: IncidentRow, is: IncidentRow, now: Date): NewEvent[] {
  const events: NewEvent[] = [];
  const actor_name = null;
  if (is.contained_at && !was.contained_at) {
    const description = 'Every host was contained.';
    events.push({ kind: 'contained', at: is.contained_at, actor_name, description });
  }
  if (was.contained_at && !is.contained_at && !is.closed_at) {
    const description = 'Not every host was contained any more.';
    events.push({ kind: 'uncontained', at: now, actor_name, description });
  }
  if (is.closed_at && !was.closed_at) {
    const description = is.verdict
      ? `Closed it with the verdict "${VERDICT_LABELS[is.verdict]}".`
      : 'Closed it without a verdict.';
    events.push({ kind: 'closed', at: is.closed_at, actor_name: is.closed_by, description });
  }
  return events;
}

/** The organization's incidents must be locked. */
export async function refreshIncidents(
  services: Services,
  tx: Queries,
  organizationId: string,
  given: string[],
): Promise<void> {
  const { live, now } = services;
  const ids = [...new Set(given)];
  if (!ids.length) return;
  live.hint('update', 'incident', organizationId, ids);
  const sums = new Map((await sumsOf(tx, organizationId, ids)).map((each) => [each.id, each]));
  const { targets } = await targetsOf(tx, organizationId);
  const rows: IncidentRow[] = [];
  const worsened = new Set<string>();
  const events: [IncidentKey, NewEvent][] = [];
  for (const was of await readIncidents(tx, organizationId, [...sums.keys()])) {
    const is = refreshed(was, sums.get(was.id)!, targets);
    rows.push(is);
    if (isWorse(was, is)) worsened.add(is.id);
    addRefreshToFeed(tx, was, is, now());
    for (const event of eventsBetween(was, is, now())) events.push([is, event]);
  }
  if (!rows[0]) return;
  const updates = Object.keys(rows[0]).map((name) => `${name} = given.${name}`);
  await sql`update incidents set ${sql.raw(updates.join(', '))}
    from jsonb_populate_recordset(null::incidents, ${json(rows)}::jsonb) as given
    where incidents.organization_id = ${organizationId} and incidents.id = any(${ids}::uuid[])
      and incidents.id = given.id`.execute(tx);
  await addEvents(tx, events);
  await tellFollowers(services, tx, organizationId, [...sums.keys()], worsened);
}
