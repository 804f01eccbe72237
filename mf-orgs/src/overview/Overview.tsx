import { CheckmarkCircleRegular } from '@fluentui/react-icons/svg/checkmark-circle';
import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { Button, EmptyState, Loaded, Muted, useOrganization, useSession } from '@redoubt/shared-ui';
import {
  FilterBar,
  formatCount,
  localPage,
  Page,
  Pager,
  Tab,
  TabList,
  useList,
  type Filter,
  type ListControl,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { AddedCards } from './AddedCards';
import { alone } from './links';
import { OverviewFailure } from './OverviewFailure';
import { Summary } from './Summary';
import { TASK_KINDS } from './task-kinds';
import { TaskList } from './TaskList';
import { tasksOf, useOverview } from './use-overview';

const FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'kind',
    label: 'Kind',
    options: Object.entries(TASK_KINDS).map(([value, { label }]) => ({ value, label })),
  },
];

function NoTasks({ list, isPutOff }: { list: ListControl; isPutOff: boolean }): ReactElement {
  const icon = <CheckmarkCircleRegular />;
  if (list.isFiltered) {
    return (
      <EmptyState icon={icon} title="Nothing matches">
        <Button onClick={list.clearFilters}>Clear the filters</Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={icon} title={isPutOff ? 'Nothing is put off' : 'Nothing needs doing'}>
      {isPutOff
        ? 'What you put off waits here until its day.'
        : 'Open incidents, hosts that do not report, failed drills, failing channels and old agents show here.'}
    </EmptyState>
  );
}

function Tasks({ rows, list }: { rows: OrganizationOverview[]; list: ListControl }): ReactElement {
  const isPutOff = list.url.get('show') === 'put_off';
  const all = tasksOf(rows);
  const [open, putOff] = [all.filter((task) => !task.snooze), all.filter((task) => task.snooze)];
  const page = localPage(isPutOff ? putOff : open, list, {
    searchIn: (task) => [task.organization_name, task.title, task.reason, task.snooze?.note ?? ''],
    filterBy: { kind: (task) => task.kind },
    sortBy: {},
  });

  return (
    <>
      <TabList
        size="small"
        aria-label="What to do"
        selectedValue={isPutOff ? 'put_off' : 'open'}
        onTabSelect={(_event, { value }) =>
          list.narrow({ show: value === 'open' ? null : 'put_off' })
        }
      >
        <Tab value="open">
          Do first <Muted>{formatCount(open.length)}</Muted>
        </Tab>
        <Tab value="put_off">
          Put off <Muted>{formatCount(putOff.length)}</Muted>
        </Tab>
      </TabList>
      <FilterBar list={list} searchLabel="Search what to do" />
      {page.rows?.length ? (
        <TaskList
          key={list.url.toString()}
          label={isPutOff ? 'Put off' : 'Do first'}
          tasks={page.rows}
          named={rows.length > 1}
        />
      ) : (
        <NoTasks list={list} isPutOff={isPutOff} />
      )}
      <Pager list={list} total={page.total} />
    </>
  );
}

/**
 * About the tab's organization and those that it manages. With `scope=organization` it is about that
 * one alone, and with `scope=all` about every one that the user may enter, as Organizations is.
 */
export function Overview(): ReactElement {
  const { organizations } = useSession();
  const current = useOrganization();
  const list = useList({ by: 'rank', descending: false }, FILTERS);
  const source = useOverview();

  const scope = list.url.get('scope');
  const isAlone = scope === 'organization';
  const covered = new Set(
    organizations
      .filter(
        ({ entity_id, managed_by }) =>
          entity_id === current.entity_id ||
          (!isAlone &&
            (managed_by === current.entity_id || current.organization_type === 'superadmin')),
      )
      .map(({ entity_id }) => entity_id),
  );

  return (
    <Page title="Overview">
      <Loaded source={source} failed="The overview could not be loaded">
        {(all) => {
          const own = all.filter(({ organization_id }) => covered.has(organization_id));
          const rows = scope === 'all' ? all : own;
          return (
            <>
              <OverviewFailure source={source} />
              {/* No list shows the rows of organizations that have nothing in common. */}
              {rows.length === own.length && (
                <Summary rows={rows} place={isAlone ? alone(current) : {}} />
              )}
              <AddedCards rows={rows} />
              <Tasks rows={rows} list={list} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
