import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import { Clipped, Muted, tokens } from '@redoubt/shared-ui';
import { PathText, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { customerColumn } from '../../data';
import { ProcessName } from '../alerts/ProcessName';
import { VERDICTS } from '../alerts/verdicts';
import type { AlertColumn, BasicAction } from '../definition/definition';
import { isOffered } from '../definition/offered-actions';
import { countColumn, program, StackedCell } from './common-columns';

export { lastSeen, rule, severity, severityIcon } from './common-columns';

function HostName({ group }: { group: AlertGroup }): ReactElement {
  return <strong title={hostLabel(group)}>{printable(hostLabel(group))}</strong>;
}

export const customer: AlertColumn = { ...customerColumn, sort: 'ascending' };

export const host: AlertColumn = {
  id: 'hostname',
  header: 'Host',
  width: 120,
  grow: true,
  sort: 'ascending',
  cell: (group) => <HostName group={group} />,
};

/** Beside a drawer there is room for either the customer or the process, and the customer matters more. */
export const process: AlertColumn = { ...program, forAllCustomers: { optional: 0.5 } };

export const folder: AlertColumn = {
  id: 'folder',
  header: 'Folder',
  width: 120,
  grow: true,
  optional: 9,
  cell: ({ folder }) => folder && <PathText path={folder} />,
};

export const files: AlertColumn = countColumn('file_count', 'Files', 68, 2);

export const assignee: AlertColumn = {
  id: 'assignee_name',
  header: 'Assigned',
  width: 104,
  sort: 'descending',
  optional: 5,
  when: ({ state }) => state === 'open',
  cell: (group) => group.assignee_name,
};

export const verdict: AlertColumn = {
  id: 'dismissed_at',
  header: 'Verdict',
  width: 112,
  sort: 'descending',
  optional: 4,
  when: ({ state }) => state !== 'open',
  cell: ({ dismissed, verdict }) =>
    verdict ? VERDICTS[verdict] : <Muted>{dismissed ? 'None' : 'Still open'}</Muted>,
};

/** As Fluent's small, subtle button looks, which takes several times as long to render. */
const RowButton = styled.button`
  min-width: 64px;
  height: 24px;
  padding: 0 ${tokens.spacingHorizontalS};
  border: 1px solid transparent;
  border-radius: ${tokens.borderRadiusMedium};
  font: ${tokens.fontSizeBase200} / ${tokens.lineHeightBase200} ${tokens.fontFamilyBase};
  vertical-align: middle;
  color: ${tokens.colorNeutralForeground2};
  background: none;
  cursor: pointer;

  &:hover {
    color: ${tokens.colorNeutralForeground2Hover};
    background: ${tokens.colorSubtleBackgroundHover};
  }

  &:focus-visible {
    outline: 2px solid ${tokens.colorStrokeFocus2};
    outline-offset: -2px;
  }
`;

/** A column of buttons. It is wide enough for one at a time; override `width` for more. */
export function actions(buttons: readonly BasicAction<AlertGroup>[]): AlertColumn {
  return {
    id: 'action',
    header: 'Action',
    width: 84,
    unlabelled: true,
    optional: 3,
    cell: (group, { state, canAct, run }) =>
      buttons
        .filter((action) => isOffered(action, group, { state, mayAct: canAct(group) }))
        .map((action, index) => (
          <RowButton key={index} type="button" onClick={() => run(action, group)}>
            {action.label}
          </RowButton>
        )),
  };
}

/** For a phone: the host, customer, process and rule in one column. */
export const summary: AlertColumn = {
  id: 'hostname',
  header: 'Host',
  sort: 'ascending',
  width: 200,
  grow: true,
  cell: (group, { scope }) => (
    <StackedCell row={group} heading={<HostName group={group} />}>
      {scope === 'managed' && <Clipped>{group.organization_name}</Clipped>}
      <ProcessName group={group} />
    </StackedCell>
  ),
};
