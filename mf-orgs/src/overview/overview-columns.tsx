/** The columns of Organizations that come from the overview. */
import type { Organization } from '@redoubt/shared-contracts/organizations';
import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { AppLink, Muted, Row, VisuallyHidden } from '@redoubt/shared-ui';
import { Status, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { alone } from './links';
import { hostCount, ProtectionBar } from './ProtectionBar';
import { AlertsByDay, AlertTotals } from './RecentAlerts';
import { lookOf } from './task-kinds';

/** By organization. Undefined while it loads, and empty after a failure. */
export type OverviewRows = Map<string, OrganizationOverview> | undefined;

function FirstTask(props: {
  row: Organization;
  overview: OrganizationOverview;
  short?: boolean;
}): ReactNode {
  const { row, overview, short } = props;
  const [first, ...more] = overview.tasks.filter(({ snooze }) => !snooze);
  const Words = short ? VisuallyHidden : 'span';
  if (!first) {
    return (
      <Words>
        <Muted>{overview.tasks.length ? 'All put off' : 'Nothing'}</Muted>
      </Words>
    );
  }
  const { label, tone, icon } = lookOf(first.kind);
  return (
    <AppLink to={`/overview?${new URLSearchParams(alone(row)).toString()}`}>
      <Status tone={tone} icon={icon} title={first.title}>
        <Words>
          {label}
          {more.length > 0 && ` +${more.length}`}
        </Words>
      </Status>
    </AppLink>
  );
}

export function overviewColumns(
  rows: OverviewRows,
): Record<'task' | 'hosts' | 'alerts', Column<Organization>> {
  const from =
    (cell: (row: Organization, overview: OrganizationOverview) => ReactNode) =>
    (row: Organization): ReactNode => {
      const overview = rows?.get(row.entity_id);
      if (overview) return cell(row, overview);
      return rows && <Muted title="It has not been counted">?</Muted>;
    };

  return {
    task: {
      id: 'rank',
      header: 'To do',
      width: 168,
      sort: 'ascending',
      cell: from((row, overview) => <FirstTask row={row} overview={overview} />),
      tight: {
        width: 40,
        unlabelled: true,
        sort: undefined,
        cell: from((row, overview) => <FirstTask row={row} overview={overview} short />),
      },
    },
    hosts: {
      id: 'hosts',
      header: 'Hosts',
      width: 170,
      grow: true,
      sort: 'descending',
      tight: { width: 140, grow: false },
      cell: from((row, { hosts, variant }) =>
        hostCount(hosts) > 0 ? (
          <ProtectionBar hosts={hosts} variant={variant} place={alone(row)} />
        ) : (
          <Muted>None</Muted>
        ),
      ),
    },
    alerts: {
      id: 'recent_alerts',
      header: 'Alerts in 30 days',
      width: 190,
      sort: 'descending',
      optional: 1,
      cell: from((row, { alerts }) => (
        <Row $nowrap>
          <AlertsByDay alerts={alerts} width={60} height={18} />
          <AlertTotals alerts={alerts} place={alone(row)} short />
        </Row>
      )),
    },
  };
}
