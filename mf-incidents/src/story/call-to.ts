import type { Incident } from '@redoubt/shared-contracts/incidents';

/** What every call about an incident says. It goes to the incident's own organization, which may not be the tab's. */
export function callTo({ entity_id, organization_id }: Incident): {
  params: { entity_id: string };
  organization: string;
} {
  return { params: { entity_id }, organization: organization_id };
}
