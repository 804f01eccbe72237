import { sql } from 'kysely';
import type { Queries } from '../../core/database/database';
import { json } from '../../core/database/text';
import type { GroupRow } from './groups';

/** Notes that these alerts have changed, so that their incidents follow. Drills have none. */
export async function addIncidentTasks(
  tx: Queries,
  groups: (Pick<GroupRow, 'organization_id' | 'agent_id' | 'id'> & { drill?: boolean })[],
): Promise<void> {
  const tasks = groups
    .filter(({ drill }) => !drill)
    .map(({ organization_id, agent_id, id }) => ({ organization_id, agent_id, id }));
  if (!tasks.length) return;
  await sql`insert into incident_tasks (organization_id, agent_id, group_id)
    select * from jsonb_to_recordset(${json(tasks)}::jsonb)
      as task (organization_id uuid, agent_id uuid, id uuid)`.execute(tx);
}
