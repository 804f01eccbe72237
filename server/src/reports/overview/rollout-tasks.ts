import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { idsWithRole, type Survey, type Task } from './task';

/** Only an admin where a rollout was started can resume it. */
export async function rolloutTasks(tx: Queries, survey: Survey): Promise<Task[]> {
  const halted = await tx
    .selectFrom('rollouts')
    .select(['organization_id', 'id', 'version', 'reason'])
    .where(among('organization_id', idsWithRole(survey, 'admin')))
    .where('state', '=', 'halted')
    .execute();

  return halted.map(({ organization_id, id, version, reason }) => ({
    organization_id,
    key: `halted_rollout:${id}`,
    kind: 'halted_rollout',
    title: `The rollout of version ${version} has halted`,
    reason: reason ?? '',
    cure: { label: 'Resume or cancel', path: `/agents/upgrades/${id}?org=${organization_id}` },
    weight: 0,
    subjects: [],
  }));
}
