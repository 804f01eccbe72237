import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { AppLink, Heading, Muted, Row, Stack, useSession } from '@redoubt/shared-ui';
import { formatCount, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { AddedCards } from './AddedCards';
import { OverviewFailure } from './OverviewFailure';
import { TaskList } from './TaskList';
import { tasksOf } from './use-overview';

const SHOWN = 5;
const ALL = '/overview?scope=all';

/** The head of Organizations. */
export function FirstTasks({ source }: { source: Read<OrganizationOverview[]> }): ReactElement {
  const { organizations } = useSession();
  const all = tasksOf(source.data ?? []);
  const open = all.filter(({ snooze }) => !snooze);
  const putOff = all.length - open.length;

  return (
    <Stack as="section" $gap="small" style={{ flex: 'none' }}>
      <Row $gap="medium">
        <Heading>Do first</Heading>
        {open.length > SHOWN && <AppLink to={ALL}>All {formatCount(open.length)}</AppLink>}
        {putOff > 0 && <AppLink to={`${ALL}&show=put_off`}>{formatCount(putOff)} put off</AppLink>}
        {!open.length && !source.error && (
          <Muted>{source.data ? `Nothing ${putOff ? 'else ' : ''}needs doing.` : 'Loading…'}</Muted>
        )}
      </Row>
      <OverviewFailure source={source} />
      {open.length > 0 && (
        <TaskList label="Do first" tasks={open.slice(0, SHOWN)} named={organizations.length > 1} />
      )}
      {source.data && <AddedCards rows={source.data} />}
    </Stack>
  );
}
