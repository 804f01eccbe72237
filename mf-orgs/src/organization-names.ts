import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { formatCount } from '@redoubt/shared-ui/workbench';

export type NamedOrganization = Pick<OrganizationSummary, 'entity_id' | 'name'>;

/** "Clinic, Bakery and 3 more". */
export function namesInWords(
  ids: string[],
  organizations: NamedOrganization[],
  maxNamed: number,
): string {
  const chosen = new Set(ids);
  const named = organizations.filter(({ entity_id }) => chosen.has(entity_id)).slice(0, maxNamed);
  const rest = ids.length - named.length;
  return `${named.map(({ name }) => name).join(', ')}${rest ? ` and ${formatCount(rest)} more` : ''}`;
}
