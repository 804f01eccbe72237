/** Reads the findings that an alert has gained, for what its incident needs to know of them. */
import { clientName, programLabel } from '@redoubt/shared-contracts/alert-labels';
import { processTarget } from '@redoubt/shared-contracts/commands';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { sql } from 'kysely';
import type { Queries } from '../../../core/database/database';
import type { Row } from '../../../core/database/tables';
import type { NamedProcess } from '../../../core/database/tables/incidents';
import { json } from '../../../core/database/text';
import type { GroupRow } from '../../alerts/groups';
import { HARMLESS_VERDICTS } from '../../damage/scope';
import { eventTime, JOIN_WINDOW } from './event-time';
import { indicatorsOf } from './indicators';

const MAX_PROCESSES = 50;

export type Member = Row<'incident_alerts'>;
export type IndicatorRow = Row<'alert_indicators'>;
export type Alert = Pick<
  GroupRow,
  | 'organization_id'
  | 'id'
  | 'agent_id'
  | 'hostname'
  | 'count'
  | 'dismissed'
  | 'verdict'
  | 'process_name'
  | 'script_name'
  | 'remote_client'
> & { clock_skew_ms: number; same_host_as: string | null };

/** The findings from after position `after` up to `last`. */
export interface FindingRange {
  group_id: string;
  after: number;
  last: number;
}

/** An alert's findings of one process in one hour. */
export interface FindingRun extends Pick<Finding, 'process'> {
  group_id: string;
  remote_client: Finding['remote_client'] | null;
  action: Finding['response']['action'];
  started_at: string;
  ended_at: string;
  first_received_at: Date;
  last_received_at: Date;
}

export async function readRuns(
  tx: Queries,
  organizationId: string,
  ranges: FindingRange[],
): Promise<FindingRun[]> {
  if (!ranges.length) return [];
  // Each finding is unpacked once, by `jsonb_to_record`, and not once for each field.
  const { rows } = await sql<FindingRun>`
    select wanted.group_id, runs.*
    from jsonb_to_recordset(${json(ranges)}::jsonb) as wanted (group_id uuid, after bigint, last bigint),
    lateral (
      select process, remote_client, response ->> 'action' as action,
        min(started_at) as started_at, max(ended_at) as ended_at,
        min(received_at) as first_received_at, max(received_at) as last_received_at
      from findings, jsonb_to_record(data) as finding (process jsonb, remote_client jsonb,
        response jsonb, started_at text collate "C", ended_at text collate "C")
      where organization_id = ${organizationId} and findings.group_id = wanted.group_id
        and position > after and position <= last
      group by 1, 2, 3, left(started_at, 13), left(ended_at, 13)
      order by max(position)
    ) as runs`.execute(tx);
  return rows;
}

function withProcess(known: NamedProcess[], run: FindingRun, lastMs: number): NamedProcess[] {
  const target = processTarget.safeParse(run.process).data;
  if (!target || run.process.attribution === 'unknown') return known;
  const earlier = known.find(
    (each) => each.pid === target.pid && each.start_time === target.start_time,
  );
  const { action, first_received_at } = run;
  const isStop = action === 'suspended' || action === 'killed';
  const process: NamedProcess = {
    ...target,
    last_event_ms: Math.max(lastMs, earlier?.last_event_ms ?? 0),
    response: isStop
      ? { action, at_ms: earlier?.response?.at_ms ?? first_received_at.getTime() }
      : undefined,
    is_guess: run.process.attribution === 'probable' && (!earlier || !!earlier.is_guess),
    client_address: run.remote_client?.address,
  };
  return [...known.filter((each) => each !== earlier), process];
}

/** The latest, and those that may still run before any other. */
function limited(
  all: NamedProcess[],
  hadMore: boolean,
): Pick<Member, 'processes' | 'has_more_processes'> {
  const mayRun = ({ is_stopped, response }: NamedProcess): boolean => !(is_stopped ?? response);
  const running = all.filter(mayRun);
  return {
    processes: [...all.filter((each) => !mayRun(each)), ...running].slice(-MAX_PROCESSES),
    has_more_processes: hadMore || running.length > MAX_PROCESSES,
  };
}

/** Gives the alert's row, and the indicators of these runs. `incident_id` is empty for a new member. */
export function withRuns(
  alert: Alert,
  earlier: Member | undefined,
  range: FindingRange,
  runs: FindingRun[],
): { member: Member; indicators: IndicatorRow[] } {
  const { organization_id, id: group_id, hostname, remote_client } = alert;
  const agent_id = earlier?.agent_id ?? alert.same_host_as ?? alert.agent_id;
  const kept = range.after > 0 ? earlier : undefined;
  // The host's clock may have been set since the findings that are read again.
  const { clock_skew_ms } = earlier && range.last <= earlier.findings_read ? earlier : alert;
  const moments = kept ? [kept.first_event_at.getTime(), kept.last_event_at.getTime()] : [];
  const rows = new Map<string, IndicatorRow>();
  let [processes, is_clock_wrong] = [kept?.processes ?? [], kept?.is_clock_wrong ?? false];

  for (const run of runs) {
    const first = eventTime(run.started_at, clock_skew_ms, run.first_received_at);
    const last = eventTime(run.ended_at, clock_skew_ms, run.last_received_at);
    moments.push(first.ms, last.ms);
    is_clock_wrong ||= first.isClockWrong || last.isClockWrong;
    processes = withProcess(processes, run, last.ms);
    const subject = { process: run.process, remote_client: run.remote_client ?? undefined };
    for (const indicator of indicatorsOf(subject, { id: agent_id, hostname })) {
      for (const { ms } of [first, last]) {
        const slot = Math.floor(ms / JOIN_WINDOW);
        const known = rows.get(`${indicator.key} ${slot}`);
        rows.set(`${indicator.key} ${slot}`, {
          ...indicator,
          organization_id,
          group_id,
          slot,
          is_ancestor: indicator.is_ancestor && (known?.is_ancestor ?? true),
          first_event_at: new Date(Math.min(ms, known?.first_event_at.getTime() ?? ms)),
          last_event_at: new Date(Math.max(ms, known?.last_event_at.getTime() ?? ms)),
        });
      }
    }
  }

  const indicators = [...rows.values()];
  const own = indicators.filter(({ joins, is_ancestor }) => joins && !is_ancestor);
  const member: Member = {
    incident_id: '',
    isolation_reason: null,
    contained_by: null,
    contained_at: null,
    ticks: {},
    ...earlier,
    organization_id,
    group_id,
    agent_id,
    logged_by: agent_id === alert.agent_id ? null : alert.agent_id,
    findings_read: range.last,
    is_harmless: alert.dismissed && HARMLESS_VERDICTS.includes(alert.verdict),
    program: remote_client ? clientName(remote_client) : programLabel(alert),
    is_program_common:
      (kept?.is_program_common ?? true) &&
      own.every(({ kind }) => kind === 'host' || kind === 'account'),
    account: kept?.account ?? own.find(({ kind }) => kind === 'account')?.value ?? null,
    first_event_at: new Date(Math.min(...moments)),
    last_event_at: new Date(Math.max(...moments)),
    clock_skew_ms,
    is_clock_wrong,
    ...limited(processes, kept?.has_more_processes ?? false),
  };
  return { member, indicators };
}
