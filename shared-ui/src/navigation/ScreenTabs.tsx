import { Tab, TabList } from '@fluentui/react-components';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router-dom';
import { useHost } from '../remote/host-context';

/** Each tab is a screen with a path of its own. A lone one is not worth showing. */
export function ScreenTabs({ tabs }: { tabs: Record<string, string | false> }): ReactNode {
  const { navigate } = useHost();
  const { pathname } = useLocation();
  const offered = Object.entries(tabs).filter(([, label]) => label);
  if (offered.length < 2) return null;
  return (
    <TabList
      size="small"
      aria-label="Screens"
      style={{ flexWrap: 'wrap', maxWidth: '100%' }}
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
