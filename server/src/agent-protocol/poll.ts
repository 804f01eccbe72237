import {
  policy,
  type Policy,
  type PollAnswer,
  type pollBody,
} from '@redoubt/shared-contracts/agent-protocol';
import { FINDING_LIMITS } from '@redoubt/shared-contracts/findings';
import type { z } from 'zod';
import type { AgentCaller } from '../access/callers';
import { POLL_INTERVAL } from '../agents/status';
import type { Queries } from '../database/database';
import { json } from '../database/text';
import { digest } from '../secrets/tokens';
import type { Services } from '../services';
import { introductionColumns } from './introduction';

async function policyOf(tx: Queries, organizationId: string): Promise<Policy> {
  const settings = await tx
    .selectFrom('organizations')
    .select(['watch_folders', 'alert_only_mode', 'wiper_alert_only_mode'])
    .select(['exclusions', 'sensitivity', 'decoys'])
    .where('id', '=', organizationId)
    .executeTakeFirstOrThrow();
  return policy.parse({ ...settings, version: digest(JSON.stringify(settings)).slice(0, 16) });
}

export function answerPoll(
  { database, live, now }: Services,
  { organizationId, agentId }: AgentCaller,
  body: z.output<typeof pollBody>,
): Promise<PollAnswer> {
  const at = now();
  return database.scoped([organizationId], async (tx) => {
    await tx
      .updateTable('agents')
      .set({
        ...introductionColumns(body),
        coverage: json(body.coverage, FINDING_LIMITS.text),
        last_poll: at,
        stopped: body.stopping,
        clock_skew_ms: Date.parse(body.sent_at) - at.getTime(),
        dropped_reports: body.dropped_reports,
      })
      .where('organization_id', '=', organizationId)
      .where('id', '=', agentId)
      .execute();
    live.hint('update', 'poll', organizationId, [agentId]);
    if (body.stopping) live.hint('update', 'agent', organizationId, [agentId]);

    const policy = await policyOf(tx, organizationId);
    return {
      server_time: at.toISOString(),
      // Spread out, so that a fleet which came back together does not stay in step.
      poll_after_ms: Math.round(POLL_INTERVAL * (0.9 + Math.random() * 0.2)),
      policy: policy.version === body.policy_version ? undefined : policy,
    };
  });
}
