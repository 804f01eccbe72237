import { AddRegular } from '@fluentui/react-icons/svg/add';
import { BuildingRegular } from '@fluentui/react-icons/svg/building';
import { EditRegular } from '@fluentui/react-icons/svg/edit';
import type { Organization } from '@redoubt/shared-contracts/organizations';
import { Button, EmptyState, useHost, useSession } from '@redoubt/shared-ui';
import {
  DataTable,
  FilterBar,
  localPage,
  MenuItem,
  Page,
  Pager,
  RowMenu,
  useList,
  usePendingChanges,
  type Filter,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { useEditor } from '../use-editor';
import { FirstOrganization } from './FirstOrganization';
import { organizationColumns } from './organization-columns';
import {
  expectedFields,
  expectedRow,
  KINDS,
  providerOf,
  valuesOf,
  type OrganizationValues,
} from './organization-values';
import { OrganizationDialog } from './OrganizationDialog';
import { organizationsApi } from './organizations-api';
import { useAuthority } from './use-authority';

const FILTERS: Filter[] = [
  {
    type: 'select',
    key: 'kind',
    label: 'Kind',
    options: Object.entries(KINDS).map(([value, label]) => ({ value, label })),
  },
];

const empty = (
  <EmptyState icon={<BuildingRegular />} title="You belong to no organization">
    Ask an admin to invite you.
  </EmptyState>
);

function OrganizationList(): ReactElement {
  const { notify } = useHost();
  const { organization: current } = useSession();
  const { overAll, providers } = useAuthority();
  const list = useList({ by: 'name', descending: false }, FILTERS);
  // The tab hears only its own organization's channel, and this list may reach further.
  const query = organizationsApi.useOrganizationsQuery(undefined, {
    pollingInterval: 30_000,
    refetchOnMountOrArgChange: true,
  });
  const [create] = organizationsApi.useCreateOrganizationMutation();
  const [update] = organizationsApi.useUpdateOrganizationMutation();
  const { rows: all, apply } = usePendingChanges<Organization>(query);
  const editor = useEditor<Organization, OrganizationValues>();
  const { rows, total } = localPage(all, list, {
    searchIn: (row) => [row.name, row.managed_by_name, row.contact_email],
    filterBy: { kind: (row) => row.organization_type },
    sortBy: {
      name: (row) => row.name,
      kind: (row) => KINDS[row.organization_type],
      provider: (row) => row.managed_by_name,
      open_alerts: (row) => row.open_alerts,
      agents_online: (row) => row.agents_online,
      agents_silent: (row) => row.agents_silent,
    },
  });

  async function save(values: OrganizationValues, row: Organization | undefined): Promise<void> {
    const { organization_type, managed_by, ...details } = values;
    const saved = await (row
      ? apply(
          { update: row.entity_id, fields: expectedFields(values, all ?? []) },
          update({ ...details, entity_id: row.entity_id }).unwrap(),
        )
      : apply(
          { create: expectedRow(values, all ?? []) },
          create({ ...values, managed_by: providerOf(values) }).unwrap(),
        ));
    notify({ kind: 'success', message: `${saved.name} was ${row ? 'saved' : 'created'}.` });
  }

  function add(): void {
    const provider =
      providers.find(({ entity_id }) => entity_id === current?.entity_id) ??
      (overAll ? undefined : providers[0]);
    editor.open({ values: valuesOf({ managed_by: provider?.entity_id }) });
  }

  const columns = organizationColumns(
    (row) =>
      row.role === 'admin' && (
        <RowMenu name={row.name}>
          <MenuItem
            icon={<EditRegular />}
            onClick={() => editor.open({ row, values: valuesOf(row) })}
          >
            Edit
          </MenuItem>
        </RowMenu>
      ),
  );
  const actions = (overAll || providers.length > 0) && (
    <Button appearance="primary" icon={<AddRegular />} onClick={add}>
      New organization
    </Button>
  );

  return (
    <Page title="Organizations" actions={actions}>
      <FilterBar list={list} searchLabel="Search organizations" />
      <DataTable
        label="Organizations"
        columns={columns}
        rows={rows}
        source={query}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={total} />
      {editor.editing && (
        <OrganizationDialog
          key={editor.editing.key}
          editing={editor.editing}
          onClose={editor.close}
          onSubmit={(values) => editor.submit(values, save(values, editor.editing?.row))}
        />
      )}
    </Page>
  );
}

export function Organizations(): ReactElement {
  const { organizations } = useSession();
  const { overAll } = useAuthority();
  // Decided once, because the first step may make two organizations before it leaves.
  const [firstRun] = useState(overAll && organizations.length === 1);
  if (!firstRun) return <OrganizationList />;
  return (
    <Page title="Organizations">
      <FirstOrganization />
    </Page>
  );
}
