import type { Organization } from '@redoubt/shared-contracts/organizations';
import { useHost, useSession } from '@redoubt/shared-ui';
import { usePendingChanges } from '@redoubt/shared-ui/workbench';
import type { Saver } from '../use-editor';
import { useReport } from '../use-report';
import {
  describe,
  expectedFields,
  expectedRow,
  providerOf,
  valuesOf,
  type OrganizationValues,
} from './organization-values';
import { organizationsApi } from './organizations-api';

/** The tab hears only its own organization's channel, and this list may reach further. */
const KEPT_CURRENT = { pollingInterval: 30_000, refetchOnMountOrArgChange: true };

interface Organizations extends Saver<Organization, OrganizationValues> {
  source: { error?: unknown; refetch: () => unknown };
  rows: readonly Organization[] | undefined;
  remove: (row: Organization) => void;
}

/** Every organization that the user reaches, and optimistic changes to them. */
export function useOrganizations(): Organizations {
  const { request, notify, navigate } = useHost();
  const session = useSession();
  const source = organizationsApi.useOrganizationsQuery(undefined, KEPT_CURRENT);
  const [create] = organizationsApi.useCreateOrganizationMutation();
  const [update] = organizationsApi.useUpdateOrganizationMutation();
  const [remove] = organizationsApi.useDeleteOrganizationMutation();
  const { rows, apply } = usePendingChanges<Organization>(source);
  const report = useReport();

  async function add(values: OrganizationValues): Promise<void> {
    const { entity_id, name } = await apply(
      { create: expectedRow(values, rows ?? []) },
      create({ ...values, managed_by: providerOf(values) }).unwrap(),
    );
    notify({
      kind: 'success',
      message: `${name} was created.`,
      action: { label: 'Invite its users', run: () => navigate(`/users?org=${entity_id}`) },
    });
  }

  async function edit(changed: Partial<OrganizationValues>, row: Organization): Promise<void> {
    const values = { ...valuesOf(row), ...changed };
    const { entity_id, revision } = row;
    // Sent only when changed, since only a superadmin may change it.
    const managed_by = providerOf(values) === row.managed_by ? undefined : providerOf(values);
    const { name } = await apply(
      { update: entity_id, fields: expectedFields(values, rows ?? []) },
      update({ ...changed, managed_by, entity_id, revision }).unwrap(),
    );
    notify({ kind: 'success', message: `${name} was saved.` });
  }

  return {
    source,
    rows,
    valuesOf,
    describe,
    reload: async ({ entity_id }) =>
      (await request<Organization[]>({ path: '/organization/all' })).find(
        (row) => row.entity_id === entity_id,
      ),
    create: add,
    update: edit,
    remove({ entity_id, name }) {
      const removal = apply({ remove: entity_id }, remove(entity_id).unwrap()).then(() => {
        const home = session.user.organizations.find((own) => own.entity_id !== entity_id);
        if (home && entity_id === session.organization?.entity_id)
          navigate(`/organizations?org=${home.entity_id}`, { replace: true });
      });
      report(removal, `${name} was deleted.`);
    },
  };
}
