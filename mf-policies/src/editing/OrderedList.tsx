import { Muted, useOrganization } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  localPage,
  Pager,
  useList,
  type Column,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { PolicyPage } from '../PolicyPage';
import { useCollection, type RowOf } from './collections';
import { useSharing, useSharingColumn } from './sharing';
import { useRowActions, type RowEditing } from './use-row-actions';

type Ordered = '/hostgroup' | '/script_policy';

interface OrderedListProps<Path extends Ordered> extends RowEditing<Path> {
  path: Path;
  label: string;
  columns: Column<RowOf<Path>>[];
  searchIn: (row: RowOf<Path>) => string[];
  empty: ReactNode;
  /** Above the list. */
  children?: ReactNode;
}

/** The screen of a list in which the first match wins, and which the organization's admins edit. */
export function OrderedList<Path extends Ordered>(props: OrderedListProps<Path>): ReactElement {
  const { path, label, columns, searchIn, empty, children, ...editing } = props;
  const { role, managed_by_name } = useOrganization();
  const { isInherited } = useSharing();
  const sharing = useSharingColumn();
  const list = useList({ by: 'priority', descending: false });
  const source = useCollection(path);
  const { rows, total } = localPage(source.data, list, { searchIn, sortBy: {} });
  const actions = useRowActions(path, {
    ...editing,
    mayChange: role === 'admin',
    isFixed: isInherited,
    length: source.data?.filter((row) => !isInherited(row)).length,
  });
  const hasShared = source.data?.some(({ shared }) => shared);
  return (
    <PolicyPage actions={actions.add}>
      {children}
      {source.data?.some(isInherited) && (
        <Muted as="p">
          Your own {label.toLowerCase()} override those that {managed_by_name} shares, which only it
          can change.
        </Muted>
      )}
      <FilterBar list={list} searchLabel={`Search ${label.toLowerCase()}`} />
      <DataTable
        label={label}
        columns={[...columns, ...(hasShared ? [sharing] : []), ...actions.columns]}
        rows={rows}
        source={source}
        list={list}
        empty={empty}
        onOpen={actions.edit}
      />
      <Pager list={list} total={total} />
      {actions.dialogs}
    </PolicyPage>
  );
}
