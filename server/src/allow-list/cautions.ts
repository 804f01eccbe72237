/** What the preview says of an entry, besides how broad it is. */
import { namesParent } from '@redoubt/detection/allow-list';
import { ALLOWS_BY_PARENT, NAMES_WRITERS } from '@redoubt/shared-contracts/agent-protocol';
import { hostLabel, programLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AllowRule } from '@redoubt/shared-contracts/allow-rule';
import { sql } from 'kysely';
import { readGroup, type Queue } from '../alerts/queue';
import type { Queries } from '../database/database';
import { among, totalOf } from '../database/queries';
import { truePositivesHidden } from './covered';

export async function truePositiveWarning(
  tx: Queries,
  queues: Queue[],
  rule: AllowRule,
  now: Date,
): Promise<string | null> {
  let count = 0;
  let example: string | undefined;
  for (const queue of queues) {
    const ids = await truePositivesHidden(tx, queue, rule, now);
    count += ids.length;
    if (!ids[0] || example) continue;
    const alert = await readGroup(tx, queue, ids[0]);
    example = `${programLabel(alert)} on ${hostLabel(alert)}, at ${alert.organization_name}`;
  }
  if (!count) return null;
  return count === 1
    ? `This entry would have hidden an alert that was judged a true positive: ${example}.`
    : `This entry would have hidden ${count} alerts that were each judged a true positive, such as ${example}.`;
}

/** How many agents can suspend a process, and are too old to know the rule. */
export async function countOutdatedAgents(
  tx: Queries,
  organizationIds: string[],
  rule: AllowRule,
): Promise<number> {
  if (!namesParent(rule)) return 0;
  const agents = tx
    .selectFrom('agents')
    .where(among('organization_id', organizationIds))
    .where('revoked_at', 'is', null)
    .where(
      sql<boolean>`capabilities ? ${NAMES_WRITERS} and not capabilities ? ${ALLOWS_BY_PARENT}`,
    );
  return (await totalOf(agents)).total;
}
