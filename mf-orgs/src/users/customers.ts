import type { Member } from '@redoubt/shared-contracts/members';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { useOrganization, useSession } from '@redoubt/shared-ui';
import { useMemo } from 'react';
import { namesInWords } from '../organization-names';

export type CustomerLimit = Member['customers'];

/** The provider's customers that the user reaches, by name. Undefined in another kind of organization. */
export function useCustomers(): OrganizationSummary[] | undefined {
  const { entity_id, organization_type } = useOrganization();
  const { organizations } = useSession();
  return useMemo(
    () =>
      organization_type === 'mssp'
        ? organizations.filter(({ managed_by }) => managed_by === entity_id)
        : undefined,
    [organizations, entity_id, organization_type],
  );
}

export function limitInWords(
  limit: CustomerLimit,
  customers: OrganizationSummary[],
  maxNamed = Infinity,
): string {
  if (!limit) return 'All customers';
  if (!limit.length) return 'No customer';
  return namesInWords(limit, customers, maxNamed);
}
