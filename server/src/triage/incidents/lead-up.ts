/** What comes before an attack: suspicious processes on an incident's hosts, or of its accounts. */
import { randomUUID } from 'node:crypto';
import { isLeadUp } from '@redoubt/detection';
import type { Finding } from '@redoubt/shared-contracts/findings';
import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import { isAgent, type Host } from '../../core/hosts/keys';
import { shownName } from '../../core/hosts/names';
import type { Services } from '../../core/services';
import { after, HOUR } from '../../core/time';
import { eventTime, JOIN_WINDOW } from './joining/event-time';
import { accountOf } from './joining/indicators';
import type { IncidentRow } from './store';

export async function recordLeadUp(
  { live }: Services,
  tx: Queries,
  host: Host,
  findings: Finding[],
  received_at: Date,
): Promise<void> {
  const wanted = findings.filter(
    (each) => each.level === 'suspicious' && !each.drill && isLeadUp(each.rule),
  );
  if (!wanted.length) return;
  const { organization_id, id: agent_id, hostname } = host;
  const { clock_skew_ms } = await tx
    .selectFrom('agents')
    .select('clock_skew_ms')
    .where(isAgent(host))
    .executeTakeFirstOrThrow();
  const rows = wanted.map((finding) => {
    const account = accountOf(finding, hostname);
    const { rule, process, started_at } = finding;
    const at = new Date(eventTime(started_at, clock_skew_ms, received_at).ms);
    const account_key = account?.joins ? account.key : null;
    return {
      organization_id,
      id: randomUUID(),
      agent_id,
      account_key,
      at,
      received_at,
      rule,
      process,
    };
  });
  await sql`insert into lead_up_events
    select * from jsonb_populate_recordset(null::lead_up_events, ${json(rows)}::jsonb)`.execute(tx);
  live.hint('update', 'incident', organization_id, []);
}

/** Oldest first. Of very many, the first of each rule on each host come before any repeat. */
export async function leadUpOf(
  tx: Queries,
  { organization_id, id, first_event_at, last_event_at }: IncidentRow,
): Promise<Pick<IncidentDetails, 'lead_up' | 'lead_up_count'>> {
  const members = sql`incident_alerts where organization_id = ${organization_id} and incident_id = ${id}`;
  // What a machine's logs tell belongs with its agent.
  const host = sql<string>`coalesce((select same_host_as from agents logs
    where logs.organization_id = ${organization_id} and logs.id = lead_up_events.agent_id), lead_up_events.agent_id)`;
  const rows = await tx
    .selectFrom('lead_up_events')
    .select(['id as entity_id', host.as('agent_id'), 'at', 'rule', 'process'])
    .select([
      sql<string>`(select ${shownName} from agents
        where agents.organization_id = ${organization_id} and agents.id = ${host})`.as('hostname'),
      sql<number>`count(*) over ()`.as('total'),
    ])
    .where('organization_id', '=', organization_id)
    .where('at', '>=', after(first_event_at, -INCIDENT_LIMITS.leadUpHours * HOUR))
    .where('at', '<=', after(last_event_at, JOIN_WINDOW))
    .where(
      sql<boolean>`(${host} in (select agent_id from ${members})
        or agent_id in (select logged_by from ${members}) or account_key in (
        select key from alert_indicators where organization_id = ${organization_id} and kind = 'account'
          and group_id = any(array(select group_id from ${members}))))`,
    )
    .orderBy(sql`row_number() over (partition by agent_id, rule ->> 'id' order by at)`)
    .orderBy('at')
    .limit(INCIDENT_LIMITS.leadUp)
    .execute();
  return {
    lead_up: rows
      .sort((one, other) => +one.at - +other.at)
      .map(({ total, at, ...row }) => ({ ...row, at: at.toISOString() })),
    lead_up_count: rows[0]?.total ?? 0,
  };
}
