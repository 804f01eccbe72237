import { useOrganization } from '@redoubt/shared-ui';
import { ScreenTabs } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useVariant } from '../../data';

/** The tabs have their own line. Beside the title they would shift, as each screen's title differs. */
export function FleetTabs(): ReactElement {
  const { name, prefix } = useVariant();
  const isOn = useOrganization().variants.includes(name);
  return (
    <div style={{ margin: '-6px 0 0 -8px' }}>
      <ScreenTabs
        tabs={{
          [`${prefix}/agents`]: 'Hosts',
          [`${prefix}/agents/commands`]: 'Commands',
          '/agents/upgrades': 'Upgrades',
          ...(isOn && { [`${prefix}/suspicious-processes`]: 'Suspicious processes' }),
          [`${prefix}/crash-logs`]: 'Crash logs',
          [`${prefix}/performance`]: 'Performance',
        }}
      />
    </div>
  );
}
