import {
  DataTable,
  FilterBar,
  localPage,
  Page,
  Pager,
  useList,
  useRead,
  WithDrawer,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useMemo, useState, type ReactElement } from 'react';
import { ConfirmChange } from './ConfirmChange';
import { FOLLOW_FAILURES } from './Failures';
import type { ReleaseAction } from './release-actions';
import { releaseColumns } from './release-columns';
import { failuresOf, STATES, toRows, type ReleaseRow } from './release-rows';
import { ReleaseDrawer } from './ReleaseDrawer';
import { StageDialog } from './StageDialog';

const FILTERS: Filter[] = [{ type: 'select', key: 'state', label: 'State', options: STATES }];

export function Releases(): ReactElement {
  const list = useList({ by: 'state', descending: false }, FILTERS);
  const source = useRead({ path: '/remotes' }, ['release', 'organization'], FOLLOW_FAILURES);
  const all = useMemo(() => source.data && toRows(source.data), [source.data]);
  const [action, setAction] = useState<ReleaseAction | null>(null);
  const closeDialog = (): void => setAction(null);
  const find = (id: string | null): ReleaseRow | undefined =>
    all?.find(({ entity_id }) => entity_id === id);
  const opened = find(list.openId);

  const { rows, total } = localPage(all, list, {
    searchIn: ({ title, staged_for }) => [title, ...(staged_for ?? []).map(({ name }) => name)],
    filterBy: { state: ({ state }) => state },
    sortBy: {
      name: ({ name }) => name,
      state: ({ state }) => STATES.findIndex(({ value }) => value === state),
      failures: failuresOf,
      published_at: ({ published_at }) => published_at,
    },
  });

  return (
    <WithDrawer>
      <Page
        title="Releases"
        description="Which release of each remote every organization gets. Add one with “redoubt remote publish”."
      >
        <FilterBar list={list} searchLabel="Search releases" />
        <DataTable
          label="Releases"
          columns={releaseColumns(setAction)}
          rows={rows}
          source={source}
          list={list}
          live
          empty={null}
          onOpen={({ entity_id }) => list.open(entity_id)}
        />
        <Pager list={list} total={total} />
      </Page>
      {opened && (
        <ReleaseDrawer row={opened} onAction={setAction} onClose={() => list.open(null)} />
      )}
      {action?.kind === 'stage' && (
        <StageDialog
          row={action.row}
          latest={find(action.row.entity_id) ?? action.row}
          onClose={closeDialog}
        />
      )}
      {action && action.kind !== 'stage' && <ConfirmChange action={action} onClose={closeDialog} />}
    </WithDrawer>
  );
}
