import { PlugDisconnectedRegular } from '@fluentui/react-icons/svg/plug-disconnected';
import type { Organization } from '@redoubt/shared-contracts/organizations';
import { AppLink, Muted } from '@redoubt/shared-ui';
import { formatCount, isPending, Status, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { AlertLinks } from '../overview/AlertLinks';
import { alone } from '../overview/links';
import { overviewColumns, type OverviewRows } from '../overview/overview-columns';
import { KINDS } from './organization-values';

function CountLink({
  count,
  to,
  children,
}: {
  count: number;
  to: string;
  children?: ReactNode;
}): ReactElement {
  return count > 0 ? <AppLink to={to}>{children ?? formatCount(count)}</AppLink> : <Muted>0</Muted>;
}

const NEEDS = { sso: 'Needs SSO', mfa: 'Needs MFA' };
const COUNTS = ['rank', 'open_alerts', 'agents_online', 'agents_silent'];

/** The counts of an organization that this session may not enter come as zero, which would read as "no threats". */
function unlessBlocked(column: Column<Organization>): Column<Organization> {
  if (!COUNTS.includes(column.id)) return column;
  return {
    ...column,
    cell: (row) =>
      row.blocked_by ? (
        <Muted title={NEEDS[row.blocked_by]}>
          {column.id === 'rank' ? NEEDS[row.blocked_by] : '?'}
        </Muted>
      ) : (
        column.cell(row)
      ),
  };
}

export function organizationColumns(
  overview: OverviewRows,
  menu: (row: Organization) => ReactNode,
): Column<Organization>[] {
  const { task, hosts, alerts } = overviewColumns(overview);
  const columns: Column<Organization>[] = [
    {
      id: 'name',
      header: 'Name',
      width: 170,
      tight: { width: 120 },
      grow: true,
      sort: 'ascending',
      cell: (row) =>
        isPending(row) ? (
          row.name
        ) : (
          <AppLink
            to={`${row.variants.includes('ransomware') ? '' : '/wiper'}/alerts?org=${row.entity_id}`}
          >
            <strong title={row.name}>{row.name}</strong>
          </AppLink>
        ),
    },
    task,
    hosts,
    alerts,
    {
      id: 'open_alerts',
      header: 'Open alerts',
      width: 124,
      sort: 'descending',
      optional: 2,
      cell: (row) => (
        <AlertLinks
          counts={{ ransomware: row.open_alerts, wiper: row.open_wiper_alerts }}
          query={alone(row)}
          short
        />
      ),
    },
    {
      id: 'kind',
      header: 'Kind',
      width: 104,
      sort: 'ascending',
      optional: 5,
      cell: (row) => KINDS[row.organization_type],
    },
    {
      id: 'provider',
      header: 'Managed by',
      width: 130,
      grow: true,
      sort: 'ascending',
      optional: 4,
      cell: (row) => row.managed_by_name,
    },
    {
      id: 'agents_online',
      header: 'Agents online',
      width: 128,
      align: 'end',
      sort: 'descending',
      optional: 6,
      cell: (row) => (
        <CountLink count={row.agents_total} to={`/agents?org=${row.entity_id}`}>
          {formatCount(row.agents_online)} of {formatCount(row.agents_total)}
        </CountLink>
      ),
    },
    {
      id: 'agents_silent',
      header: 'Silent',
      width: 84,
      align: 'end',
      sort: 'descending',
      optional: 7,
      cell: (row) => (
        <CountLink count={row.agents_silent} to={`/agents?status=silent&org=${row.entity_id}`}>
          <Status tone="warning" icon={<PlugDisconnectedRegular />}>
            {formatCount(row.agents_silent)}
          </Status>
        </CountLink>
      ),
    },
    {
      id: 'actions',
      header: 'Actions',
      width: 44,
      unlabelled: true,
      cell: (row) => !isPending(row) && menu(row),
    },
  ];
  return columns.map(unlessBlocked);
}
