import type { Variant } from '@redoubt/shared-contracts/findings';

/** The address of a variant's queue in the console, with an alert's drawer open if one is given. */
export function queueLink(
  publicUrl: string,
  variant: Variant,
  organizationId: string,
  alertId?: string,
): string {
  const query = new URLSearchParams({ org: organizationId, ...(alertId && { open: alertId }) });
  return `${publicUrl}${variant === 'wiper' ? '/wiper' : ''}/alerts?${query.toString()}`;
}

export function incidentLink(publicUrl: string, organizationId: string, id: string): string {
  return `${publicUrl}/incidents/${id}?org=${organizationId}`;
}
