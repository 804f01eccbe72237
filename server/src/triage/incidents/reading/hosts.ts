/** An incident's hosts: when each was hit, and what has been done there. */
import type { IncidentHost, IncidentResponse } from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among } from '../../../core/database/queries';
import type { IsolationReason } from '../../../core/database/tables/incidents';
import { shownName } from '../../../core/hosts/names';
import { statusAt } from '../../../core/hosts/status';
import { isoOrNull } from '../../../core/time';
import { whyNotOffered } from '../../../fleet/commands/offered';
import { stateAt } from '../../../fleet/commands/state';
import { HAS_ENDED, tickOf } from '../containment';
import type { IncidentKey, IncidentRow } from '../store';

const RESPONSES = [
  'suspend',
  'resume',
  'resume_client',
  'kill',
  'isolate',
  'release',
  'block_address',
  'restore_files',
];

const NEEDS_ISOLATION: Record<IsolationReason, string> = {
  unnamed: 'An alert names no process exactly, so only isolation can contain it.',
  guessed: 'An alert only guesses at its process, so the host needs isolation too.',
  client: "A file server's client can connect again. Isolate the host, or keep the client out.",
  logged: "Only the host's logs name one of its processes, so the agent cannot stop that one.",
  too_many: 'An alert has more processes than are followed, so the host needs isolation too.',
};

/** For a query on `incident_alerts`. */
export function ofIncident({ organization_id, id }: IncidentKey): RawBuilder<boolean> {
  return sql`organization_id = ${organization_id} and incident_id = ${id}`;
}

/** As the API gives a time. Thousands of these are far quicker as text than as dates. */
const iso = (column: string): unknown =>
  sql`to_char(${sql.ref(column)} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

interface HostSums extends Omit<
  IncidentHost,
  'first_event_at' | 'last_event_at' | 'contained_at' | 'needs_isolation' | 'ticks'
> {
  first_event_at: Date;
  last_event_at: Date;
  contained_at: Date | null;
  needs_isolation: IsolationReason | null;
  ticks: IncidentHost['ticks'][];
}

async function sumsByHost(tx: Queries, incident: IncidentKey): Promise<HostSums[]> {
  const { rows } = await sql<HostSums>`
    select agent_id, min(first_event_at) as first_event_at, max(last_event_at) as last_event_at,
      (array_agg(clock_skew_ms order by first_event_at))[1] as clock_skew_ms,
      bool_or(is_clock_wrong) as is_clock_wrong,
      coalesce(array_agg(distinct account) filter (where account is not null), '{}') as accounts,
      count(*) as alert_count,
      coalesce(json_agg(json_build_object('entity_id', group_id, 'severity', severity, 'count', count,
        'dismissed', dismissed, 'first_event_at', ${iso('first_event_at')}, 'last_event_at', ${iso('last_event_at')})
        order by first_event_at) filter (where place <= ${INCIDENT_LIMITS.alerts}), '[]') as alerts,
      case when bool_and(contained_at is not null) then max(contained_at) end as contained_at,
      coalesce(array_agg(distinct contained_by) filter (where contained_by is not null), '{}') as contained_by,
      min(isolation_reason) filter (where contained_at is null) as needs_isolation,
      coalesce(json_agg(ticks) filter (where ticks <> '{}'), '[]') as ticks
    from (
      select m.*, severity, dismissed, least(count, findings_read) as count,
        row_number() over (order by dismissed) as place
      from incident_alerts m, lateral (select severity, dismissed, count from alert_groups
        where (organization_id, id) = (m.organization_id, m.group_id) offset 0) as g
      where ${ofIncident(incident)}
    ) as alerts
    group by agent_id
    order by bool_and(is_harmless), coalesce(min(first_event_at) filter (where not is_harmless), min(first_event_at))`.execute(
    tx,
  );
  return rows;
}

export interface RunningProcess {
  agent_id: string;
  alert_id: string;
  pid: number;
  start_time: string;
  name: string | null;
  is_guess: boolean;
}

/**
 * Those that alerts name, and that are not known to be stopped. Two alerts may name one process.
 * Logs give no start time that an agent would know.
 */
export function runningProcesses(incident: IncidentKey): RawBuilder<RunningProcess> {
  return sql`select distinct on (agent_id, pid, start_time) agent_id, group_id as alert_id, pid, start_time, name, is_guess
    from incident_alerts,
      jsonb_to_recordset(processes) as process (pid bigint, start_time text collate "C", name text,
        is_guess boolean, is_stopped boolean)
    where ${ofIncident(incident)} and not is_harmless and is_stopped is not true and logged_by is null`;
}

/** In the order in which they were hit. */
export async function hostsOf(
  tx: Queries,
  incident: IncidentRow,
  now: Date,
): Promise<IncidentHost[]> {
  const sums = await sumsByHost(tx, incident);
  const agents = await tx
    .selectFrom('agents')
    .select(['id', 'source', 'platform', 'capabilities', 'revoked_at', 'isolated_until'])
    .select([shownName.as('hostname'), statusAt(now).as('status')])
    .where('organization_id', '=', incident.organization_id)
    .where(
      among(
        'id',
        sums.map(({ agent_id }) => agent_id),
      ),
    )
    .execute();
  const running = await sql<{ agent_id: string; total: number; guessed: string[] | null }>`
    select agent_id, count(*) as total,
      array_agg(distinct coalesce(name, 'process ' || pid)) filter (where is_guess) as guessed
    from (${runningProcesses(incident)}) as running group by 1`.execute(tx);
  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const runningOn = new Map(running.rows.map((row) => [row.agent_id, row]));

  const hosts = sums.map((host): IncidentHost => {
    const agent = byId.get(host.agent_id)!;
    const { hostname, source, status, isolated_until } = agent;
    const ticked = host.ticks.map((ticks) => ({ ticks }));
    return {
      ...host,
      hostname,
      source,
      status,
      first_event_at: host.first_event_at.toISOString(),
      last_event_at: host.last_event_at.toISOString(),
      contained_at: isoOrNull(host.contained_at),
      running_processes: runningOn.get(host.agent_id)?.total ?? 0,
      guessed_programs: runningOn.get(host.agent_id)?.guessed ?? [],
      needs_isolation: host.needs_isolation && NEEDS_ISOLATION[host.needs_isolation],
      isolated_until: isolated_until && isolated_until > now ? isolated_until.toISOString() : null,
      cannot_suspend: whyNotOffered(agent, 'suspend') ?? null,
      cannot_isolate: whyNotOffered(agent, 'isolate') ?? null,
      ticks: {
        contained: tickOf(ticked, 'contained', host.last_event_at),
        restored: tickOf(ticked, 'restored', host.last_event_at),
      },
    };
  });
  // Of hosts that were hit in one millisecond, the incident's row has chosen the first.
  const isFirst = ({ agent_id }: IncidentHost): number =>
    Number(agent_id === incident.first_agent_id);
  return hosts.sort((one, other) => isFirst(other) - isFirst(one));
}

/** What was sent to its hosts while it was open, and what their agents did by themselves. Oldest first. */
export async function responsesOf(
  tx: Queries,
  incident: IncidentRow,
  now: Date,
): Promise<IncidentResponse[]> {
  const { organization_id, id, opened_at, closed_at } = incident;
  const { rows } = await sql<IncidentResponse>`
    select agent_id, command_id, command_type, state, count, actor_name, ${iso('at')} as at, result from (
      select agent_id, min(id::text) as command_id, command_type,
        case when ${HAS_ENDED} then 'done' else ${stateAt(now)} end as state, count(*), created_by as actor_name,
        max(coalesce(ended_at, least(expires_at, created_at))) as at, min(result) as result, min(serial) as serial
      from commands
      where organization_id = ${organization_id} and command_type = any(${RESPONSES}::text[])
        and agent_id = any(array(select distinct agent_id from incident_alerts where ${ofIncident(incident)}))
        and created_at >= ${opened_at}
        and (created_at <= coalesce(${closed_at}::timestamptz, 'infinity') or data ->> 'incident_id' = ${id})
      group by agent_id, batch_id, command_type, 4, created_by
      union all
      select agent_id, null, case response ->> 'action' when 'killed' then 'kill' else 'suspend' end, 'done',
        count(distinct pid), null, to_timestamp(min((response ->> 'at_ms')::bigint) / 1000.0), null, 0
      from incident_alerts, jsonb_to_recordset(processes) as process (pid bigint, response jsonb)
      where ${ofIncident(incident)} and processes @> '[{"response": {}}]' and response is not null
      group by 1, 3
    ) as responses order by responses.at, serial`.execute(tx);
  return rows;
}
