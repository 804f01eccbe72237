import { Muted } from '@redoubt/shared-ui';
import { formatCount, Tab, TabList } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface AlertStateTabsProps {
  dismissed: boolean;
  counts: { open: number | undefined; dismissed: number | undefined };
  onChange: (dismissed: boolean) => void;
}

export function AlertStateTabs({ dismissed, counts, onChange }: AlertStateTabsProps): ReactElement {
  const figure = (count: number | undefined): ReactElement => (
    <Muted>{count === undefined ? '' : formatCount(count)}</Muted>
  );
  return (
    <TabList
      size="small"
      aria-label="State"
      selectedValue={dismissed ? 'dismissed' : 'open'}
      onTabSelect={(_event, { value }) => onChange(value === 'dismissed')}
    >
      <Tab value="open">Open {figure(counts.open)}</Tab>
      <Tab value="dismissed">Dismissed {figure(counts.dismissed)}</Tab>
    </TabList>
  );
}
