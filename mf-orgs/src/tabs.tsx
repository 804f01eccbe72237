import { useHost, useLocation, useOrganization, useSession } from '@redoubt/shared-ui';
import { Tab, TabList } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { canBeBranded } from './brand/brand-api';
import { useAuthority } from './organizations/use-authority';

/** Each tab is a screen with a path of its own. A lone one is not worth showing. */
function ScreenTabs({ tabs }: { tabs: Record<string, string | false> }): ReactNode {
  const { navigate } = useHost();
  const { pathname } = useLocation();
  const offered = Object.entries(tabs).filter(([, label]) => label);
  if (offered.length < 2) return null;
  return (
    <TabList
      size="small"
      aria-label="Screens"
      selectedValue={pathname}
      onTabSelect={(_event, { value }) => navigate(String(value))}
    >
      {offered.map(([path, label]) => (
        <Tab key={path} value={path}>
          {label}
        </Tab>
      ))}
    </TabList>
  );
}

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
