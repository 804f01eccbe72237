import { ScreenTabs } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useVariant } from '../data';

export function FleetTabs(): ReactElement {
  const { prefix } = useVariant();
  return (
    <ScreenTabs
      tabs={{
        [`${prefix}/agents`]: 'Hosts',
        [`${prefix}/agents/commands`]: 'Commands',
        [`${prefix}/suspicious-processes`]: 'Suspicious processes',
        [`${prefix}/crash-logs`]: 'Crash logs',
        [`${prefix}/performance`]: 'Performance',
      }}
    />
  );
}
