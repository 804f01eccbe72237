import { useOrganization, useSession } from '@redoubt/shared-ui';
import { ScreenTabs } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { canBeBranded } from './brand/brand-api';
import { useAuthority } from './organizations/use-authority';

export function OrganizationTabs(): ReactNode {
  const { user } = useSession();
  const organization = useOrganization();
  const { overAll, providers } = useAuthority();
  return (
    <ScreenTabs
      tabs={{
        '/organizations': 'All',
        '/organizations/deleted': (overAll || providers.length > 0) && 'Deleted',
        '/organizations/brand': canBeBranded(organization) && 'Brand',
        '/organizations/staff': user.is_platform_admin && 'Platform staff',
      }}
    />
  );
}

export function UserTabs(): ReactNode {
  const { role } = useOrganization();
  return (
    <ScreenTabs
      tabs={{ '/users': 'People', '/users/sign-in': role === 'admin' && 'Sign-in rules' }}
    />
  );
}
