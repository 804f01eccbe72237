import { WINDOWS } from '@redoubt/shared-contracts/windows';
import type { Queries } from '../../core/database/database';
import type { AgentKey } from '../../core/hosts/keys';
import type { Services } from '../../core/services';

/**
 * Call it when hosts come, go or change their names. Which logs belong to which agent is then settled
 * with the organization's incidents, under their lock, so that intake waits for nothing.
 */
export async function noteNameChanges(
  { hooks }: Services,
  tx: Queries,
  hosts: (AgentKey & { platform: string })[],
): Promise<void> {
  const byOrganization = new Map(
    hosts
      .filter(({ platform }) => platform === WINDOWS)
      .map((host) => [host.organization_id, host.id]),
  );
  for (const [organization_id, agent_id] of byOrganization) {
    await tx
      .insertInto('incident_tasks')
      .values({ organization_id, agent_id, matches_hosts: true })
      .execute();
    hooks.incidentTasksAdded(organization_id, false);
  }
}
