import type { PollAnswer } from '@redoubt/shared-contracts/agent-protocol';
import { batched } from '../../core/database/batched';
import type { Queries } from '../../core/database/database';
import { DatabaseUnavailable } from '../../core/database/engine';
import type { Row } from '../../core/database/tables';
import { isAgent } from '../../core/hosts/keys';
import type { PollConnection } from '../../core/polls/held-polls';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';
import {
  confirmSettings,
  markDelivered,
  openCommands,
  takeResults,
} from '../../fleet/commands/delivery';
import type { AgentCaller } from '../../identity/access/callers';
import { policiesIn } from '../../policy/effective/host-policy';
import { offerFor, type Offer } from '../../policy/effective/offer';
import { lockCallingAgent, lockUnlessRevoked } from './calling-agent';
import { identityOfCopy, noteRun } from './clones';
import { hostColumns } from './host-description';
import {
  HAS_OPEN_ALERT,
  policyUpdate,
  type PendingWork,
  type PollRequest,
  type PollResult,
} from './poll-request';
import { takeRoutinePolls } from './routine-polls';
import { recordStatuses, type Poll } from './status';

/** Under the half minute after which many proxies give up on an answer. */
const MAX_HOLD = 25 * SECOND;

const GATHER_MS = 50;
/** Each is a row to write, in a transaction that hundreds of polls share. */
const MAX_ROUTINE_RUNS = 10;

export type PollOutcome = PendingWork & Pick<PollAnswer, 'server_time' | 'poll_after_ms'>;

export type AnswerPoll = (
  caller: AgentCaller,
  poll: Poll,
  line?: PollConnection,
) => Promise<PollOutcome>;

export function pollAnswerer(services: Services): AnswerPoll {
  const { database, heldPolls, log, now } = services;
  const takeRoutine = batched(GATHER_MS, (requests: PollRequest[]) =>
    takeRoutinePolls(services, requests).catch((err: unknown) => {
      if (err instanceof DatabaseUnavailable) throw err;
      // One invalid poll must not fail the others.
      log.warn({ err }, 'A batch of polls failed, and each is taken alone');
      return [];
    }),
  );

  async function arrive(request: PollRequest): Promise<PollResult> {
    const { results = [], script_activity } = request.poll;
    const isLight = !results.length && (script_activity?.runs.length ?? 0) <= MAX_ROUTINE_RUNS;
    const routine = isLight && (await takeRoutine(request));
    return (
      routine ||
      database.scoped([request.caller.organizationId], (tx) => pollAlone(services, tx, request))
    );
  }

  return async (caller, poll, line) => {
    const { organizationId, agentId } = caller;
    const ms = poll.stopping ? 0 : Math.min(poll.max_wait_ms, MAX_HOLD);

    const watch = heldPolls.watch(organizationId, agentId);
    try {
      const result = await arrive({ caller, poll, mayWait: ms > 0 });
      const interval = result.pollSeconds * SECOND;
      const answer = (pending: PendingWork, comeBackAtOnce = ms > 0): PollOutcome => ({
        server_time: now().toISOString(),
        // With jitter, so that a fleet which came back together does not stay in step.
        poll_after_ms: comeBackAtOnce ? 0 : Math.round(interval * (0.9 + Math.random() * 0.2)),
        // Last, since adding fields after a spread is many times slower.
        ...pending,
      });
      if (!result.hold) return answer(result.pending, ms > 0 && !result.pending.identity);

      const end = await watch.hold({ ms: Math.min(ms, interval), line, ...result.hold });
      if (end !== 'woken') return answer(result.pending, end === 'over');
      const { pending } = await database.scoped([organizationId], async (tx) => {
        const agent = await lockUnlessRevoked(tx, { organization_id: organizationId, id: agentId });
        return pendingWorkFor(
          services,
          tx,
          agent,
          poll,
          agent.stream === poll.stream.toLowerCase(),
        );
      });
      return answer(pending);
    } finally {
      watch.end();
    }
  };
}

async function pollAlone(
  services: Services,
  tx: Queries,
  { caller, poll, mayWait }: PollRequest,
): Promise<PollResult> {
  const agent = await lockCallingAgent(tx, caller, poll.stream);
  const { contested, newStream } = await noteRun(services, tx, agent, poll);
  await takeResults(services, tx, agent, poll.results ?? []);
  if (newStream) return { pending: { stream: newStream }, pollSeconds: agent.poll_seconds };

  const takesCommands = !contested && !poll.stopping;
  const { pending, offer, pollSeconds } = await pendingWorkFor(
    services,
    tx,
    agent,
    poll,
    takesCommands,
  );
  await recordStatuses(services, tx, [{ agent, poll, offer, pollSeconds }]);
  if (agent.id !== caller.agentId) pending.identity = identityOfCopy(services, agent);
  const isNews = pending.offer ?? pending.commands ?? pending.identity;
  if (!mayWait || contested || isNews) return { pending, pollSeconds };
  const hold = await tx
    .selectFrom('agents')
    .select(HAS_OPEN_ALERT.as('urgent'))
    .where(isAgent(agent))
    .executeTakeFirstOrThrow();
  return { pending, pollSeconds, hold };
}

async function pendingWorkFor(
  services: Services,
  tx: Queries,
  agent: Row<'agents'>,
  poll: Poll,
  takesCommands: boolean,
): Promise<{ pending: PendingWork; offer: Offer; pollSeconds: number }> {
  const at = services.now();
  // In this order, so that the policy has the setting of every command that is found.
  const { settings: waiting, actions } = await openCommands(tx, agent, at);
  const policyOf = await policiesIn(tx, agent.organization_id, at);
  const hostPolicy = policyOf({ ...agent, ...hostColumns(poll) });
  const offer = offerFor(hostPolicy, poll.capabilities);
  if (offer.version === poll.policy_version) await confirmSettings(services, tx, agent, waiting);
  const commands = takesCommands ? await markDelivered(services, tx, agent, actions) : [];
  return {
    pending: { ...policyUpdate(offer, poll), commands: commands.length ? commands : undefined },
    offer,
    pollSeconds: hostPolicy.settings.poll_seconds,
  };
}
