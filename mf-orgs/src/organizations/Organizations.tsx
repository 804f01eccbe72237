import { AddRegular } from '@fluentui/react-icons/svg/add';
import { RESTORE_DAYS } from '@redoubt/shared-contracts/limits';
import type { Organization } from '@redoubt/shared-contracts/organizations';
import { Button, Row, useHost, useOrganization, useSession } from '@redoubt/shared-ui';
import {
  ConfirmDialog,
  DataTable,
  FilterBar,
  localPage,
  MenuItem,
  Page,
  Pager,
  plural,
  RowMenu,
  useList,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { OrganizationTabs } from '../tabs';
import { useEditor } from '../use-editor';
import { FirstOrganization } from './FirstOrganization';
import { organizationColumns } from './organization-columns';
import { KINDS, valuesOf, type OrganizationValues } from './organization-values';
import { OrganizationDialog } from './OrganizationDialog';
import { FirstTasks } from '../overview/FirstTasks';
import { hostCount, ProtectionLegend } from '../overview/ProtectionBar';
import { useOverview } from '../overview/use-overview';
import { VariantChoice } from '../overview/VariantChoice';
import { canBeBranded, usePermissions } from '../permissions';
import { useOrganizations } from './use-organizations';

const FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'kind',
    label: 'Kind',
    options: Object.entries(KINDS).map(([value, label]) => ({ value, label })),
  },
];

function OrganizationList(): ReactElement {
  const { navigate } = useHost();
  const current = useOrganization();
  const { isSuperadmin, providers } = usePermissions();
  const list = useList({ by: 'rank', descending: false }, FILTERS);
  const organizations = useOrganizations();
  const overview = useOverview();
  const figures =
    overview.data || overview.error
      ? new Map(overview.data?.map((row) => [row.organization_id, row]))
      : undefined;
  const editor = useEditor<Organization, OrganizationValues>();
  const [deleting, setDeleting] = useState<Organization | null>(null);
  const { rows, total } = localPage(organizations.rows, list, {
    searchIn: (row) => [row.name, row.managed_by_name, row.contact_email],
    filterBy: { kind: (row) => row.organization_type },
    sortBy: {
      name: (row) => row.name,
      rank: (row) =>
        figures?.get(row.entity_id)?.tasks.find(({ snooze }) => !snooze)?.rank ??
        Number.MAX_SAFE_INTEGER,
      hosts(row) {
        const own = figures?.get(row.entity_id);
        return own ? hostCount(own.hosts) : 0;
      },
      recent_alerts: (row) => figures?.get(row.entity_id)?.alerts.total ?? 0,
      kind: (row) => KINDS[row.organization_type],
      provider: (row) => row.managed_by_name,
      open_alerts: (row) => row.open_alerts + row.open_wiper_alerts,
      agents_online: (row) => row.agents_online,
      agents_silent: (row) => row.agents_silent,
    },
  });

  function add(): void {
    const provider =
      providers.find(({ entity_id }) => entity_id === current.entity_id) ??
      (isSuperadmin && providers.length > 1 ? undefined : providers[0]);
    editor.open({ values: valuesOf({ managed_by: provider?.entity_id }) });
  }

  const mayDelete = (row: Organization): boolean =>
    isSuperadmin || providers.some(({ entity_id }) => entity_id === row.managed_by);
  const columns = organizationColumns(
    figures,
    (row) =>
      row.role === 'admin' && (
        <RowMenu name={row.name}>
          <MenuItem onClick={() => editor.open({ row, values: valuesOf(row) })}>Edit</MenuItem>
          <MenuItem onClick={() => navigate(`/users?org=${row.entity_id}`)}>Users</MenuItem>
          <MenuItem onClick={() => navigate(`/downloads?org=${row.entity_id}`)}>
            Connect an agent
          </MenuItem>
          {canBeBranded(row) && (
            <MenuItem onClick={() => navigate(`/organizations/brand?org=${row.entity_id}`)}>
              Brand
            </MenuItem>
          )}
          {mayDelete(row) && <MenuItem onClick={() => setDeleting(row)}>Delete</MenuItem>}
        </RowMenu>
      ),
  );
  const actions = (isSuperadmin || providers.length > 0) && (
    <Button appearance="primary" icon={<AddRegular />} onClick={add}>
      New organization
    </Button>
  );

  return (
    <Page title="Organizations" summary={<OrganizationTabs />} actions={actions}>
      <FirstTasks source={overview} />
      <Row $spread>
        <FilterBar list={list} searchLabel="Search organizations" />
        <Row>
          <ProtectionLegend />
          <VariantChoice />
        </Row>
      </Row>
      <DataTable
        label="Organizations"
        columns={columns}
        // Not before their order is known, or they would jump.
        rows={figures && rows}
        source={organizations.source}
        list={list}
        empty={null}
      />
      <Pager list={list} total={total} />
      {editor.show(OrganizationDialog, organizations)}
      {deleting && (
        <ConfirmDialog
          title={`Delete ${deleting.name}?`}
          confirmLabel="Delete"
          typeToConfirm={deleting.name}
          onConfirm={() => organizations.remove(deleting)}
          onClose={() => setDeleting(null)}
        >
          <p>
            Its users, its keys and its {plural(deleting.agents_total, 'agent')} lose access at
            once. It can be restored for {RESTORE_DAYS} days, and is then erased with all its
            alerts.
          </p>
        </ConfirmDialog>
      )}
    </Page>
  );
}

export function Organizations(): ReactElement {
  const { organizations } = useSession();
  const { isSuperadmin } = usePermissions();
  // Decided once, because the first step may make two organizations before it leaves.
  const [firstRun] = useState(isSuperadmin && organizations.length === 1);
  if (!firstRun) return <OrganizationList />;
  return (
    <Page title="Organizations" summary={<OrganizationTabs />}>
      <FirstOrganization />
    </Page>
  );
}
