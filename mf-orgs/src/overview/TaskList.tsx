import {
  AppLink,
  Button,
  ignoreReportedError,
  Muted,
  tokens,
  useSession,
} from '@redoubt/shared-ui';
import { printable, Status, Time, useChange } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement, type ReactNode } from 'react';
import styled from 'styled-components';
import { SnoozeDialog } from './SnoozeDialog';
import { lookOf } from './task-kinds';
import type { Task } from './use-overview';

const List = styled.ol`
  flex: none;
  margin: 0;
  padding: 0;
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusLarge};
  list-style: none;
  container-type: inline-size;
`;

const Line = styled.li`
  display: grid;
  grid-template-columns: 8.5rem minmax(0, 1fr) auto;
  gap: 2px ${tokens.spacingHorizontalM};
  align-items: center;
  padding: ${tokens.spacingVerticalXS} ${tokens.spacingHorizontalS};
  overflow-wrap: anywhere;

  & + & {
    border-top: 1px solid ${tokens.colorNeutralStroke2};
  }

  @container (max-width: 620px) {
    grid-template-columns: minmax(0, 1fr) auto;

    > :nth-child(2) {
      grid-area: 2 / 1 / 3 / 3;
    }
  }
`;

const Actions = styled.div`
  display: flex;
  gap: ${tokens.spacingHorizontalS};
  align-items: center;
  min-height: 24px;
  white-space: nowrap;
`;

const Level = styled.span`
  text-transform: capitalize;
`;

function Kind({ kind, severity }: Task): ReactElement {
  const { label, tone, icon } = lookOf(kind);
  return (
    <Status tone={tone} icon={icon}>
      {severity ? <Level>{severity}</Level> : label}
    </Status>
  );
}

function SnoozeNote({ snooze }: Task): ReactNode {
  if (!snooze) return null;
  return (
    <div>
      <Muted>
        Put off by {snooze.by} until <Time value={snooze.until} exact />
        {snooze.note && ': '}
      </Muted>
      {snooze.note}
    </div>
  );
}

interface TaskListProps {
  label: string;
  tasks: Task[];
  /** They are of several organizations, so each line names its own. */
  named: boolean;
}

export function TaskList({ label, tasks, named }: TaskListProps): ReactElement {
  const { organizations } = useSession();
  const change = useChange('organization');
  const [snoozing, setSnoozing] = useState<Task>();
  /** The lines as they were when the pointer came, so that none moves under it. */
  const [held, setHeld] = useState<Task[]>();

  function bringBack({ organization_id, key }: Task): void {
    setHeld(undefined);
    change({ method: 'DELETE', path: '/overview/snooze', body: { organization_id, key } }).catch(
      ignoreReportedError,
    );
  }
  function putOff(task: Task): void {
    setHeld(undefined);
    setSnoozing(task);
  }
  const mayPutOff = ({ organization_id }: Task): boolean =>
    organizations.some(({ entity_id, role }) => entity_id === organization_id && role !== 'viewer');

  return (
    <>
      <List
        aria-label={label}
        onPointerMove={({ pointerType }) => pointerType === 'mouse' && setHeld(held ?? tasks)}
        onPointerLeave={() => setHeld(undefined)}
      >
        {(held ?? tasks).map((task) => (
          <Line key={task.entity_id}>
            <Kind {...task} />
            <div>
              {named && <strong>{task.organization_name}: </strong>}
              {printable(task.title)}. <Muted>{printable(task.reason)}</Muted>
              <SnoozeNote {...task} />
            </div>
            <Actions>
              <AppLink to={task.cure.path}>{task.cure.label}</AppLink>
              {mayPutOff(task) && (
                <Button
                  size="small"
                  appearance="subtle"
                  style={{ minWidth: 0 }}
                  aria-label={`${task.snooze ? 'Bring back' : 'Put off'}: ${task.organization_name}, ${task.title}`}
                  onClick={() => (task.snooze ? bringBack(task) : putOff(task))}
                >
                  {task.snooze ? 'Bring back' : 'Put off'}
                </Button>
              )}
            </Actions>
          </Line>
        ))}
      </List>
      {snoozing && (
        <SnoozeDialog
          task={snoozing}
          onUndo={() => bringBack(snoozing)}
          onClose={() => setSnoozing(undefined)}
        />
      )}
    </>
  );
}
