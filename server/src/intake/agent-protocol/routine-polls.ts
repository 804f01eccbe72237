/**
 * Nearly every poll is routine: the same run as last time or the first of a new one, with no result to
 * take and no command to hand over. Those are taken many to a transaction, which is what lets one
 * server carry a large fleet.
 */
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { preferLookups } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import type { Services } from '../../core/services';
import { REVISION } from '../../policy/editing/revision';
import { policyFor } from '../../policy/effective/host-policy';
import { offerFor } from '../../policy/effective/offer';
import { policiesAt, type OrganizationPolicy } from '../../policy/effective/organization-policy';
import { hostFacts } from './host-description';
import { HAS_OPEN_ALERT, policyUpdate, type PollRequest, type PollResult } from './poll-request';
import { noteRoutineRuns, runsIn } from './routine-runs';
import { LAST_STATUS, recordStatuses, type Status } from './status';

type Routine = Status['agent'] &
  Pick<Row<'agents'>, 'tags' | 'own_settings'> & { revision: string; urgent: boolean };

/** Locks the agents whose poll is routine. One that is locked is skipped, so that none waits for another. */
async function lockRoutine(tx: Queries, requests: PollRequest[]): Promise<Routine[]> {
  const asked = requests.map(({ caller, poll }) => ({
    organization_id: caller.organizationId,
    id: caller.agentId,
    stream: poll.stream,
    number: poll.poll_number,
  }));
  const { rows } = await sql<Routine>`
    select ${sql.join(LAST_STATUS.map((name) => sql.ref(`agents.${name}`)))}, tags, own_settings,
      ${REVISION} as revision, ${HAS_OPEN_ALERT} as urgent
    from ${runsIn(asked)}
    join agents using (organization_id, id)
    join organizations o on o.id = agents.organization_id
    where revoked_at is null
      and coalesce(
        (select agents.stream is not distinct from polled.stream and moved_to is null
            and coalesce(polled.number > poll_number, true) from agent_runs
          where (organization_id, agent_id, stream) = (agents.organization_id, agents.id, polled.stream)),
        agents.stream is distinct from polled.stream)
      and (select true from commands
        where organization_id = agents.organization_id and agent_id = agents.id and ended_at is null limit 1) is null
    for no key update of agents skip locked`.execute(tx);
  return rows;
}

/** Nothing, in the place of a poll that has to be taken alone. */
export function takeRoutinePolls(
  services: Services,
  requests: PollRequest[],
): Promise<(PollResult | undefined)[]> {
  const byAgent = new Map(
    requests.toReversed().map((request) => [request.caller.agentId, request]),
  );
  const organizationIds = [...new Set(requests.map(({ caller }) => caller.organizationId))];

  return services.database.scoped(organizationIds, async (tx) => {
    await preferLookups(tx);
    const at = services.now();
    const results = new Map<PollRequest, PollResult>();
    const statuses: Status[] = [];
    const agents = await lockRoutine(tx, [...byAgent.values()]);
    const revisions = new Map(agents.map((agent) => [agent.organization_id, agent.revision]));
    const policies = await policiesAt(tx, revisions, at);
    for (const agent of agents) {
      const request = byAgent.get(agent.id) as PollRequest;
      const { poll, mayWait } = request;
      const organizationPolicy = policies.get(agent.organization_id) as OrganizationPolicy;
      const { id, tags, own_settings } = agent;
      const { hostname, platform, system } = hostFacts(poll.host);
      const subject = { id, tags, own_settings, hostname, platform, system };
      const hostPolicy = policyFor(organizationPolicy, subject);
      const offer = offerFor(hostPolicy, poll.capabilities);
      const [pending, pollSeconds] = [policyUpdate(offer, poll), hostPolicy.settings.poll_seconds];
      const hold = mayWait && !pending.offer ? { urgent: agent.urgent } : undefined;
      results.set(request, { pending, pollSeconds, hold });
      statuses.push({ agent, poll, offer, pollSeconds });
    }
    if (statuses.length > 0) {
      await recordStatuses(services, tx, statuses);
      await noteRoutineRuns(services, tx, statuses, at);
    }
    return requests.map((request) => results.get(request));
  });
}
