/** The actions for the alert that is open in the drawer. */
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { ReactElement } from 'react';
import { lazyPart } from '../../data';
import type { QueueActionProps, BasicAction } from '../definition/definition';
import { RespondToAlerts } from '../definition/RespondToAlerts';

const ContainAlertDialog = lazyPart(
  async () => (await import('../contain/ContainAlertDialog')).ContainAlertDialog,
);

/** It acts on every host of the alert's incident. */
export const contain: BasicAction<AlertGroup> = {
  label: 'Contain…',
  primary: true,
  when: (group) => !group.dismissed && !group.drill,
  run: (group, { alertActions }) =>
    alertActions.openDialog({
      kind: 'custom',
      render: (onClose) => <ContainAlertDialog group={group} onClose={onClose} />,
    }),
};

export const dismiss: BasicAction<AlertGroup> = {
  label: 'Dismiss alert',
  control: 'dismissal',
  when: (group) => !group.dismissed,
  run: (group, { alertActions }) => alertActions.dismiss([group]),
};

export const reopen: BasicAction<AlertGroup> = {
  label: 'Reopen alert',
  control: 'dismissal',
  primary: true,
  when: (group) => group.dismissed,
  run: (group, { alertActions }) => alertActions.reopen([group]),
};

export const verdict: BasicAction<AlertGroup> = {
  label: 'Verdict…',
  when: (group) => !group.dismissed,
  run: (group, { alertActions }) => alertActions.openDialog({ kind: 'dismiss', alerts: [group] }),
};

export const assign: BasicAction<AlertGroup> = {
  label: 'Assign…',
  run: (group, { alertActions }) => alertActions.openDialog({ kind: 'assign', alerts: [group] }),
};

export const allow: BasicAction<AlertGroup> = {
  label: 'Allow…',
  when: (group) => group.attribution !== 'unknown' && !group.drill,
  run: (alert, { alertActions }) => alertActions.openDialog({ kind: 'allow', alert }),
};

export function Respond({ target, view }: QueueActionProps<AlertGroup>): ReactElement {
  return <RespondToAlerts target={[target]} view={view} />;
}
