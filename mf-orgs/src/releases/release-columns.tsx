import { BeakerRegular } from '@fluentui/react-icons/svg/beaker';
import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { CircleRegular } from '@fluentui/react-icons/svg/circle';
import { ProhibitedRegular } from '@fluentui/react-icons/svg/prohibited';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import { Muted } from '@redoubt/shared-ui';
import {
  formatCount,
  MenuItem,
  RowMenu,
  Status,
  Time,
  type Column,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { actionsOf, type ReleaseAction } from './release-actions';
import { audienceOf, failuresOf, STATES, type ReleaseRow } from './release-rows';

const LOOKS = {
  staged: { tone: 'caution', icon: <BeakerRegular /> },
  current: { tone: 'good', icon: <CheckmarkCircleFilled /> },
  misfit: { tone: 'warning', icon: <ProhibitedRegular /> },
  unused: { tone: 'neutral', icon: <CircleRegular /> },
} as const;

export function ReleaseState({ state }: Pick<ReleaseRow, 'state'>): ReactElement {
  return <Status {...LOOKS[state]}>{STATES.find(({ value }) => value === state)?.label}</Status>;
}

function failuresCell(row: ReleaseRow, text: string): ReactElement {
  if (failuresOf(row) === 0) return <Muted>None</Muted>;
  return (
    <Status tone="warning" icon={<WarningFilled />}>
      {text}
    </Status>
  );
}

function failuresByStage({ failures }: ReleaseRow): string {
  return Object.entries(failures)
    .filter(([, count]) => count > 0)
    .map(([stage, count]) => `${formatCount(count)} ${stage}`)
    .join(', ');
}

export function releaseColumns(onAction: (action: ReleaseAction) => void): Column<ReleaseRow>[] {
  function menu(row: ReleaseRow): ReactNode {
    const items = actionsOf(row).map((action) => (
      <MenuItem key={action.kind} onClick={() => onAction(action)}>
        {action.label}
      </MenuItem>
    ));
    return items.length > 0 && <RowMenu name={row.title}>{items}</RowMenu>;
  }
  return [
    {
      id: 'name',
      header: 'Release',
      width: 190,
      grow: true,
      sort: 'ascending',
      tight: { width: 140 },
      cell: ({ name, version, title }) => (
        <span title={title}>
          <strong>{name}</strong> {version}
        </span>
      ),
    },
    {
      id: 'state',
      header: 'State',
      width: 124,
      sort: 'ascending',
      tight: { width: 104 },
      cell: ({ state }) => <ReleaseState state={state} />,
    },
    {
      id: 'audience',
      header: 'Given to',
      width: 200,
      grow: true,
      optional: 2,
      cell: (row) => audienceOf(row, 2) || <Muted>Nobody</Muted>,
    },
    {
      id: 'failures',
      header: 'Failures',
      width: 170,
      sort: 'descending',
      tight: { width: 92, cell: (row) => failuresCell(row, formatCount(failuresOf(row))) },
      cell: (row) => failuresCell(row, failuresByStage(row)),
    },
    {
      id: 'published_at',
      header: 'Published',
      width: 112,
      sort: 'descending',
      optional: 3,
      cell: ({ published_at }) =>
        published_at ? <Time value={published_at} /> : <Muted>Bundled</Muted>,
    },
    // Where there is no room for it, the drawer has the same actions.
    { id: 'actions', header: 'Actions', width: 44, unlabelled: true, optional: 1, cell: menu },
  ];
}
