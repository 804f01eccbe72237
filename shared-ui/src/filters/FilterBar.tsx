import {
  Button,
  Popover,
  PopoverSurface,
  PopoverTrigger,
  Tag,
  TagGroup,
} from '@fluentui/react-components';
import { FilterRegular } from '@fluentui/react-icons/svg/filter';
import { useState, type ReactElement, type ReactNode } from 'react';
import { Row, Stack } from '../layout/primitives';
import type { ListControl } from '../list/use-list';
import { FilterEditor, type FilterDraft } from './FilterEditor';
import { describeFilter, parametersOf } from './filters';
import { SearchField } from './SearchField';

function FilterMenu({ list }: { list: ListControl }): ReactElement {
  const [draft, setDraft] = useState<FilterDraft | null>(null);
  const current = (): FilterDraft =>
    Object.fromEntries(
      list.filters.flatMap(parametersOf).map((name) => [name, list.url.getAll(name)]),
    );
  return (
    <Popover
      trapFocus
      positioning={{ position: 'below', align: 'start', autoSize: 'height' }}
      open={draft !== null}
      onOpenChange={(_event, { open }) => setDraft(open ? current() : null)}
    >
      <PopoverTrigger disableButtonEnhancement>
        <Button icon={<FilterRegular />}>Filter</Button>
      </PopoverTrigger>
      <PopoverSurface aria-label="Filters" style={{ width: 'min(21rem, 100vw - 3rem)' }}>
        <Stack
          as="form"
          onSubmit={(event) => {
            event.preventDefault();
            list.narrow(draft ?? {});
            setDraft(null);
          }}
        >
          {list.filters.map((filter) => (
            <FilterEditor
              key={filter.key}
              filter={filter}
              draft={draft ?? {}}
              onChange={(changes) => setDraft({ ...draft, ...changes })}
            />
          ))}
          <Button type="submit" appearance="primary">
            Apply
          </Button>
        </Stack>
      </PopoverSurface>
    </Popover>
  );
}

interface FilterBarProps {
  list: ListControl;
  /** Says what can be searched: "Search by host or process". Without it there is no search. */
  searchLabel?: string;
  /** At the far end. */
  children?: ReactNode;
}

/** Search, the list's filters, and a removable chip for each filter that is set. */
export function FilterBar({ list, searchLabel, children }: FilterBarProps): ReactElement {
  const chips = list.filters.flatMap((filter) => {
    const text = describeFilter(filter, list.url);
    return text ? [{ filter, text }] : [];
  });

  function remove(key: string): void {
    const names = list.filters.filter((filter) => filter.key === key).flatMap(parametersOf);
    list.narrow(Object.fromEntries(names.map((name) => [name, null])));
  }

  return (
    <Row role="search">
      {searchLabel && (
        <SearchField label={searchLabel} value={list.search} onChange={list.setSearch} />
      )}
      {list.filters.some(({ type }) => type !== 'link') && <FilterMenu list={list} />}
      {chips.length > 0 && (
        <TagGroup
          aria-label="Filters in use"
          size="small"
          style={{ flexWrap: 'wrap', rowGap: 4 }}
          onDismiss={(_event, { value }) => remove(value)}
        >
          {chips.map(({ filter, text }) => (
            <Tag
              key={filter.key}
              value={filter.key}
              appearance="brand"
              dismissible
              dismissIcon={{ 'aria-label': 'remove' }}
            >
              {text}
            </Tag>
          ))}
        </TagGroup>
      )}
      {children && <Row style={{ marginLeft: 'auto' }}>{children}</Row>}
    </Row>
  );
}
