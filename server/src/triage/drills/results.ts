import { drillData } from '@redoubt/shared-contracts/commands';
import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { isAgent, ofAgent, type AgentKey } from '../../core/hosts/keys';
import { shownName } from '../../core/hosts/names';
import type { Services } from '../../core/services';
import { notify } from '../notifications/notify';
import { dismissDrillAlerts } from './alerts';
import { nextSlot } from './slots';

/** For a `run_drill` command that its agent has ended, whoever sent it. The agent must be locked. */
export async function recordDrillResult(
  services: Services,
  tx: Queries,
  agent: AgentKey,
  command: Row<'commands'>,
): Promise<void> {
  const { id: command_id, data, state, result } = command;
  const { organization_id, id: agent_id } = agent;
  const variant = drillData.parse(data).kind;
  const outcome = { passed: state === 'done', result, at: services.now() };
  const { scheduled } = await tx
    .insertInto('drills')
    .values({ organization_id, command_id, agent_id, variant, scheduled: false, ...outcome })
    .onConflict((conflict) =>
      conflict.columns(['organization_id', 'command_id']).doUpdateSet(outcome),
    )
    .returning('scheduled')
    .executeTakeFirstOrThrow();

  const others = sql<(typeof variant)[]>`array_remove(failed_drills, ${variant})`;
  const { hostname } = await tx
    .updateTable('agents')
    .set({ failed_drills: outcome.passed ? others : sql`array_append(${others}, ${variant})` })
    .where(isAgent(agent))
    .returning(shownName.as('hostname'))
    .executeTakeFirstOrThrow();
  services.live.hint('update', 'agent', organization_id, [agent_id]);
  if (!scheduled) return;

  await tx
    .updateTable('drill_schedules')
    .set({ due_at: nextSlot(sql`agent_id`, sql`interval_days`, outcome.at) })
    .where(ofAgent(agent))
    .execute();
  await dismissDrillAlerts(services, tx, agent, command, variant);
  if (outcome.passed) return;
  await notify(services, tx, organization_id, [
    { kind: 'failed_drill', entity_id: agent_id, hostname, variant, summary: result ?? '' },
  ]);
}
