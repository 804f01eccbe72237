import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';

/** The query that says whose rows a list shows. */
export type Place = Record<string, string>;

/** A provider's lists would otherwise show its clients' rows too. */
export function alone({
  entity_id,
  organization_type,
}: Pick<OrganizationSummary, 'entity_id' | 'organization_type'>): Place {
  return { org: entity_id, ...(organization_type !== 'client' && { scope: 'organization' }) };
}

export function listLink(
  variant: Variant,
  path: '/agents' | '/alerts',
  query: Record<string, string>,
): string {
  return `${variant === 'wiper' ? '/wiper' : ''}${path}?${new URLSearchParams(query).toString()}`;
}
