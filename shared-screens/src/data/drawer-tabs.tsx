import { formatCount, Tab, TabList } from '@redoubt/shared-ui/workbench';
import { useState, type ComponentType, type ReactElement } from 'react';

/** A tab in the drawer of a `Row`. Its sections are stacked in order, and each receives `Props`. */
export interface DrawerTab<Row, Props> {
  id: string;
  label: string;
  /** A number shown after the label. */
  count?: (row: Row) => number;
  /** Without it, every row has the tab. */
  when?: (row: Row) => boolean;
  sections: readonly ComponentType<Props>[];
}

interface DrawerTabs<Row, Props> {
  tabs: readonly DrawerTab<Row, Props>[];
  /** The chosen tab, or the first if this row does not have that one. */
  current: DrawerTab<Row, Props> | undefined;
  select: (id: string) => void;
}

/** While the row is loading, every tab is offered. Those that remotes add come last, and have no sections. */
export function useDrawerTabs<Row, Props>(
  all: readonly DrawerTab<Row, Props>[],
  row: Row | undefined,
  added: readonly { key: string; title: string }[] = [],
): DrawerTabs<Row, Props> {
  const [chosen, select] = useState<string>();
  const tabs = [
    ...all.filter(({ when }) => !row || (when?.(row) ?? true)),
    ...added.map(({ key, title }) => ({ id: key, label: title, sections: [] })),
  ];
  return { tabs, current: tabs.find(({ id }) => id === chosen) ?? tabs[0], select };
}

interface DrawerTabListProps<Row, Props> extends DrawerTabs<Row, Props> {
  label: string;
  row: Row | undefined;
}

export function DrawerTabList<Row, Props>(props: DrawerTabListProps<Row, Props>): ReactElement {
  const { tabs, current, select, row } = props;
  return (
    <TabList
      size="small"
      aria-label={props.label}
      style={{ flexWrap: 'wrap' }}
      selectedValue={current?.id}
      onTabSelect={(_event, { value }) => select(String(value))}
    >
      {tabs.map(({ id, label, count }) => (
        <Tab key={id} value={id}>
          {row && count ? `${label} (${formatCount(count(row))})` : label}
        </Tab>
      ))}
    </TabList>
  );
}
