import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationOverview, OverviewTask } from '@redoubt/shared-contracts/overview';
import { useOrganization, useSearchParams } from '@redoubt/shared-ui';
import { useRead, useZoneName, type Read } from '@redoubt/shared-ui/workbench';

/** No push says that an agent is late, and the tab gets pushes only for its own organization. */
const POLL_MS = 30_000;

export type Task = OverviewTask &
  Pick<OrganizationOverview, 'organization_id' | 'organization_name'> & { entity_id: string };

/** The variant whose protection is shown. It is kept in the URL. */
export function useShownVariant(): Variant {
  const [url] = useSearchParams();
  const { variants } = useOrganization();
  return url.get('variant') === 'wiper' || !variants.includes('ransomware')
    ? 'wiper'
    : 'ransomware';
}

export function useOverview(): Read<OrganizationOverview[]> {
  const time_zone = useZoneName();
  return useRead(
    { path: '/overview', query: { variant: useShownVariant(), time_zone }, quiet: true },
    ['organization', 'incident', 'agent', 'notification'],
    { everyMs: POLL_MS },
  );
}

/** The most pressing first. */
export function tasksOf(rows: OrganizationOverview[]): Task[] {
  return rows
    .flatMap(({ organization_id, organization_name, tasks }) =>
      tasks.map((task) => ({
        ...task,
        organization_id,
        organization_name,
        entity_id: `${organization_id} ${task.key}`,
      })),
    )
    .sort((one, other) => one.rank - other.rank);
}
