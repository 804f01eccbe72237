import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { useSession } from '@redoubt/shared-ui';

interface AllowListAccess {
  name: string;
  /** The provider for all of whose customers the user may make an entry. */
  provider: OrganizationSummary | undefined;
  seesHidden: boolean;
}

/** What the user may do with one organization's allow-list beyond its plain entries. */
export function useAllowListAccess(organizationId: string): AllowListAccess {
  const { user, organizations } = useSession();
  const organization = organizations.find(({ entity_id }) => entity_id === organizationId);
  const provider =
    organization?.organization_type === 'mssp'
      ? organization
      : organizations.find(({ entity_id }) => entity_id === organization?.managed_by);
  return {
    name: organization?.name ?? '',
    provider: provider?.role === 'viewer' || provider?.is_limited ? undefined : provider,
    seesHidden:
      user.is_employee ||
      !!provider ||
      organizations.some(({ organization_type }) => organization_type === 'superadmin'),
  };
}
