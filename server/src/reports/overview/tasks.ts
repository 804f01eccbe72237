import { taskKind } from '@redoubt/shared-contracts/overview';
import type { Transact } from '../../core/database/short-transactions';
import { channelTasks, reportTasks } from './delivery-tasks';
import { feedTasks } from './feed-tasks';
import { hostTasks, sourceTasks } from './host-tasks';
import { countHosts, type HostCounts } from './hosts';
import { incidentTasks } from './incident-tasks';
import { rolloutTasks } from './rollout-tasks';
import type { Survey, Task } from './task';

export interface SurveyResult {
  counts: Map<string, HostCounts>;
  /** The most pressing first. */
  tasks: Task[];
}

/** Kinds rank as the contract lists them. Ties go by the organizations' order, which is by name. */
export async function findTasks(
  transact: Transact,
  survey: Survey,
  offeredVersion: string,
): Promise<SurveyResult> {
  // The hosts take longer than all the rest, which is therefore read meanwhile.
  const [{ counts, ofHosts }, others] = await Promise.all([
    transact(async (tx) => {
      const counts = await countHosts(tx, survey, offeredVersion);
      return { counts, ofHosts: await hostTasks(tx, survey, counts, offeredVersion) };
    }),
    transact(async (tx) => [
      ...(await incidentTasks(tx, survey)),
      ...(await sourceTasks(tx, survey)),
      ...(await channelTasks(tx, survey)),
      ...(await feedTasks(tx, survey)),
      ...(await rolloutTasks(tx, survey)),
      ...(await reportTasks(tx, survey)),
    ]),
  ]);
  const tasks = [...ofHosts, ...others];

  const places = new Map(survey.ids.map((id, index) => [id, index]));
  const placeOf = (task: Task): number => places.get(task.organization_id) ?? 0;
  tasks.sort(
    (one, other) =>
      taskKind.options.indexOf(one.kind) - taskKind.options.indexOf(other.kind) ||
      other.weight - one.weight ||
      placeOf(one) - placeOf(other) ||
      one.key.localeCompare(other.key),
  );
  return { counts, tasks };
}
