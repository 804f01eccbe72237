/** Whether an alert is contained. That follows from what hosts have reported, or from a manual tick. */
import type { ChecklistStep, ContainedBy, ManualTick } from '@redoubt/shared-contracts/incidents';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import type { IsolationReason, NamedProcess } from '../../core/database/tables/incidents';
import { json } from '../../core/database/text';
import type { AgentKey } from '../../core/hosts/keys';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';

/** A host's corrected clock and ours can differ by this much. */
const CLOCK_TOLERANCE = 2 * SECOND;
/** Agents give this reason only as a sentence. A command that fails so has reached its aim. */
export const HAS_ENDED = sql<boolean>`(state = 'failed' and result like 'Process % has already ended.')`;

const RESUMES: unknown[] = ['resume', 'resume_client'];

type Member = Row<'incident_alerts'>;
type Agent = Pick<Row<'agents'>, 'id' | 'suspended' | 'isolated_until' | 'last_poll'>;
interface Outcome extends Pick<Row<'commands'>, 'agent_id' | 'subject' | 'command_type'> {
  ended_at: Date;
  has_ended: boolean;
  address: string | null;
}
interface Containment {
  by: ContainedBy;
  atMs: number;
}

/** `outcomes` are the process's own, oldest first. */
function stopOf(
  { pid, start_time, response, last_event_ms }: NamedProcess,
  agent: Agent,
  outcomes: Outcome[],
  fallbackMs: number,
): Containment | undefined {
  let stop: Containment | undefined = response && { by: response.action, atMs: response.at_ms };
  for (const { command_type, has_ended, ended_at } of outcomes) {
    const atMs = ended_at.getTime();
    const since = Math.min(stop?.atMs ?? atMs, atMs);
    if (stop?.by === 'killed') break;
    if (has_ended) stop = { by: 'ended', atMs: since };
    else if (command_type === 'kill') stop = { by: 'killed', atMs: since };
    else if (RESUMES.includes(command_type)) stop = stop && stop.atMs > atMs ? stop : undefined;
    // One that has written since was continued on the host.
    else if (last_event_ms <= atMs + CLOCK_TOLERANCE) stop = { by: 'suspended', atMs: since };
  }
  const isListed = agent.suspended.some(
    (each) => each.pid === pid && each.start_time === start_time,
  );
  const isResumed = RESUMES.includes(outcomes.at(-1)?.command_type);
  return stop ?? (isListed && !isResumed ? { by: 'suspended', atMs: fallbackMs } : undefined);
}

/** The poll that brings a command's result may be older than the isolation. */
function isolationOf(agent: Agent, last: Outcome | undefined, now: Date): Containment | undefined {
  if (last?.command_type !== 'isolate') return undefined;
  const holds = agent.isolated_until
    ? agent.isolated_until > now
    : !(agent.last_poll && agent.last_poll > last.ended_at);
  return holds ? { by: 'isolated', atMs: last.ended_at.getTime() } : undefined;
}

/** The latest tick on any of a host's alerts in one incident, unless something happened there after it. */
export function tickOf(
  members: Pick<Member, 'ticks'>[],
  step: ChecklistStep,
  lastEventAt: Date,
): ManualTick | undefined {
  const ticks = members.flatMap((each) => each.ticks[step] ?? []);
  const latest = ticks.sort((one, other) => one.at.localeCompare(other.at)).at(-1);
  return latest && lastEventAt.getTime() <= Date.parse(latest.at) + CLOCK_TOLERANCE
    ? latest
    : undefined;
}

/** Resuming a client resumes its sessions. */
function outcomesOf({ pid, start_time, client_address }: NamedProcess, all: Outcome[]): Outcome[] {
  return all.filter(
    ({ subject, address }) =>
      subject === `process ${pid} ${start_time}` || address === client_address,
  );
}

/** Only an agent that has stopped a session by itself keeps its client out, until that is resumed. */
function canReconnect(sessions: NamedProcess[], outcomes: Outcome[]): boolean {
  const stoppedMs = Math.max(0, ...sessions.map(({ response }) => response?.at_ms ?? 0));
  const isResumed = sessions
    .flatMap((each) => outcomesOf(each, outcomes))
    .some(({ command_type, ended_at }) => RESUMES.includes(command_type) && +ended_at >= stoppedMs);
  return !stoppedMs || isResumed;
}

/** Logs and the agent count a start time differently. Within one incident on one host, id and name suffice. */
function counterpartOf(
  process: NamedProcess,
  member: Member,
  others: Member[],
): NamedProcess | undefined {
  const isSame = ({ pid, name }: NamedProcess): boolean =>
    pid === process.pid && name?.toLowerCase() === process.name?.toLowerCase();
  return others
    .filter((each) => each.incident_id === member.incident_id)
    .flatMap(({ processes }) => processes.filter(isSame))
    .at(-1);
}

/** `others` are the host's alerts from its logs if this one is from its agent, and the reverse. */
function isolationReasonOf(
  member: Member,
  others: Member[],
  outcomes: Outcome[],
): IsolationReason | null {
  const { processes, has_more_processes, logged_by } = member;
  const isAlone = (each: NamedProcess): boolean => !counterpartOf(each, member, others);
  const sessions = processes.filter(({ client_address }) => client_address);
  if (!processes.length) return 'unnamed';
  if (sessions.length && canReconnect(sessions, outcomes)) return 'client';
  if (has_more_processes) return 'too_many';
  if (logged_by) return processes.some(isAlone) ? 'logged' : null;
  // Logs that name the same process confirm a guess.
  return processes.some((each) => each.is_guess && isAlone(each)) ? 'guessed' : null;
}

/** Isolation does not stop a process, so those that are named must be stopped in any case. */
function reviewed(
  member: Member,
  { siblings, others }: Record<'siblings' | 'others', Member[]>,
  agent: Agent,
  outcomes: Outcome[],
  now: Date,
): Member {
  const unchangedSince = (member.contained_at ?? now).getTime();
  const stops = member.processes.map((each) => {
    const own = member.logged_by ? counterpartOf(each, member, others) : each;
    return own && stopOf(own, agent, outcomesOf(own, outcomes), unchangedSince);
  });
  const isolation_reason = isolationReasonOf(member, others, outcomes);
  const lastIsolation = outcomes.findLast(({ subject }) => subject === 'isolation');
  const needed = isolation_reason ? [...stops, isolationOf(agent, lastIsolation, now)] : stops;
  const byCommand: Containment | false = needed.every((each) => each !== undefined) && {
    by: isolation_reason
      ? 'isolated'
      : needed.toSorted((one, other) => other.atMs - one.atMs)[0]!.by,
    atMs: Math.max(...needed.map(({ atMs }) => atMs)),
  };
  const tick = tickOf(siblings, 'contained', member.last_event_at);
  const containment: Containment | undefined =
    byCommand ||
    (tick && { by: 'tick', atMs: Date.parse(tick.at) }) ||
    (member.is_harmless ? { by: 'harmless', atMs: unchangedSince } : undefined);
  return {
    ...member,
    processes: member.processes.map((each, index) => ({ ...each, is_stopped: !!stops[index] })),
    isolation_reason,
    contained_by: containment?.by ?? null,
    contained_at: containment ? new Date(containment.atMs) : null,
  };
}

/** Reviews these hosts' alerts in open incidents, and gives those incidents. A closed one keeps its record. */
export async function reviewContainment(
  tx: Queries,
  organizationId: string,
  agentIds: string[],
  now: Date,
): Promise<string[]> {
  const own = sql<boolean>`organization_id = ${organizationId}`;
  const members = await tx
    .selectFrom('incident_alerts as m')
    .selectAll()
    .where(own)
    .where(among('agent_id', agentIds))
    .where(
      sql<boolean>`(select state <> 'closed' from incidents where ${own} and id = m.incident_id)`,
    )
    .execute();
  if (!members.length) return [];
  const agents = await tx
    .selectFrom('agents')
    .select(['id', 'suspended', 'isolated_until', 'last_poll'])
    .where(own)
    .where(among('id', agentIds))
    .execute();
  const outcomes = await tx
    .selectFrom('commands')
    .select(['agent_id', 'subject', 'command_type', 'ended_at', HAS_ENDED.as('has_ended')])
    .select(sql<string | null>`data ->> 'address'`.as('address'))
    .where(own)
    .where(among('agent_id', agentIds))
    .where('command_type', 'in', [
      'suspend',
      'resume',
      'resume_client',
      'kill',
      'isolate',
      'release',
    ])
    .where((eb) => eb('state', '=', 'done').or(HAS_ENDED))
    .orderBy('ended_at')
    .orderBy('serial')
    .$narrowType<{ ended_at: Date }>()
    .execute();

  const changes = agents.flatMap((agent) => {
    const [ofHost, answered] = [members, outcomes].map((rows) =>
      rows.filter(({ agent_id }) => agent_id === agent.id),
    ) as [Member[], Outcome[]];
    const ticked = ofHost.filter(({ ticks }) => ticks.contained);
    const fromLogs = ofHost.filter(({ logged_by }) => logged_by);
    const fromAgent = ofHost.filter(({ logged_by }) => !logged_by);
    return ofHost.flatMap((was) => {
      const siblings = ticked.filter((each) => each.incident_id === was.incident_id);
      const others = was.logged_by ? fromAgent : fromLogs;
      const is = reviewed(was, { siblings, others }, agent, answered, now);
      return json(is) === json(was) ? [] : is;
    });
  });
  if (!changes.length) return [];
  await sql`update incident_alerts m
    set processes = given.processes, isolation_reason = given.isolation_reason,
      contained_by = given.contained_by, contained_at = given.contained_at
    from jsonb_populate_recordset(null::incident_alerts, ${json(changes)}::jsonb) as given
    where m.organization_id = ${organizationId} and m.group_id = given.group_id
      and ${among(
        'm.group_id',
        changes.map(({ group_id }) => group_id),
      )}`.execute(tx);
  return changes.map(({ incident_id }) => incident_id);
}

/** A host has answered a command, which may contain an incident or end its containment. */
export async function noteCommandResult(
  { hooks }: Services,
  tx: Queries,
  { organization_id, id }: AgentKey,
): Promise<void> {
  const { rows } = await sql`insert into incident_tasks (organization_id, agent_id)
    select organization_id, agent_id from incident_alerts
    where organization_id = ${organization_id} and agent_id = ${id} limit 1 returning serial`.execute(
    tx,
  );
  if (rows.length) hooks.incidentTasksAdded(organization_id, true);
}

/** An isolation ends by itself, or on the host. Any process may run this at any time. */
export async function noteEndedIsolations({ database, now }: Services): Promise<void> {
  await sql`insert into incident_tasks (organization_id, agent_id)
    select distinct m.organization_id, agent_id from incident_alerts m
    join agents a on (a.organization_id, a.id) = (m.organization_id, agent_id)
    join incidents i on (i.organization_id, i.id) = (m.organization_id, incident_id)
    where contained_by = 'isolated' and state <> 'closed'
      and coalesce(isolated_until <= ${now()}, true)`.execute(database.unscoped);
}
