/** What `noteRun` does for one poll, for many that show no sign of a clone. Their agents must be locked. */
import { sql, type RawBuilder } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { Services } from '../../core/services';
import { after } from '../../core/time';
import { RUN_RETENTION } from './clones';
import type { Status } from './status';

interface PolledRun {
  organization_id: string;
  id: string;
  stream: string;
  number: number | undefined;
}

export function runsIn(runs: PolledRun[]): RawBuilder<unknown> {
  return sql`json_to_recordset(${JSON.stringify(runs)}::json) as polled (organization_id uuid, id uuid, stream uuid, number bigint)`;
}

function runOf({ agent: { organization_id, id }, poll }: Status): PolledRun {
  return { organization_id, id, stream: poll.stream, number: poll.poll_number };
}

function isFirst({ agent, poll }: Status): boolean {
  return agent.stream !== poll.stream.toLowerCase();
}

async function continueRuns(tx: Queries, statuses: Status[], at: Date): Promise<void> {
  if (!statuses.length) return;
  await sql`update agent_runs run set last_poll = ${at}, poll_number = coalesce(polled.number, poll_number)
    from ${runsIn(statuses.map(runOf))}
    where (run.organization_id, run.agent_id, run.stream) = (polled.organization_id, polled.id, polled.stream)`.execute(
    tx,
  );
}

async function startRuns(
  { heldPolls }: Services,
  tx: Queries,
  statuses: Status[],
  at: Date,
): Promise<void> {
  if (!statuses.length) return;
  await sql`with polled as (select * from ${runsIn(statuses.map(runOf))}),
    expired as (delete from agent_runs where ctid = any(array(
      select old.ctid from polled, lateral (
        select ctid from agent_runs
        where (organization_id, agent_id) = (polled.organization_id, polled.id)
          and last_poll < ${after(at, -RUN_RETENTION)} and moved_to is null offset 0
      ) as old)))
    insert into agent_runs (organization_id, agent_id, stream, poll_number, last_poll)
    select organization_id, id, stream, number, ${at} from polled`.execute(tx);

  // The held poll of the run before ends, so that a clone shows in seconds.
  const restarted = new Map<string, string[]>();
  for (const { organization_id, id, stream } of statuses.map(({ agent }) => agent)) {
    if (stream && !restarted.get(organization_id)?.push(id)) restarted.set(organization_id, [id]);
  }
  for (const [organizationId, ids] of restarted) heldPolls.wake(organizationId, ids);
}

export async function noteRoutineRuns(
  services: Services,
  tx: Queries,
  statuses: Status[],
  at: Date,
): Promise<void> {
  const later = statuses.filter((status) => !isFirst(status));
  await continueRuns(tx, later, at);
  await startRuns(services, tx, statuses.filter(isFirst), at);
}
