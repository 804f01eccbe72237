import type { Organization } from '@redoubt/shared-contracts/organizations';
import { useHost, useSession } from '@redoubt/shared-ui';
import { usePendingChanges } from '@redoubt/shared-ui/workbench';
import { useReport } from '../use-report';
import {
  expectedFields,
  expectedRow,
  providerOf,
  type OrganizationValues,
} from './organization-values';
import { organizationsApi } from './organizations-api';

/** The tab hears only its own organization's channel, and this list may reach further. */
const KEPT_CURRENT = { pollingInterval: 30_000, refetchOnMountOrArgChange: true };

interface Organizations {
  source: { error?: unknown; refetch: () => unknown };
  rows: readonly Organization[] | undefined;
  save: (values: OrganizationValues, row: Organization | undefined) => Promise<void>;
  remove: (row: Organization) => void;
}

/** Every organization that the user reaches, and optimistic changes to them. */
export function useOrganizations(): Organizations {
  const { notify, navigate } = useHost();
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

  async function edit(values: OrganizationValues, row: Organization): Promise<void> {
    const { organization_type, managed_by, ...details } = values;
    // Sent only when changed, since only a superadmin may send them.
    const standing = {
      ...(organization_type !== row.organization_type && { organization_type }),
      ...(providerOf(values) !== row.managed_by && { managed_by: providerOf(values) }),
    };
    const { entity_id } = row;
    const { name } = await apply(
      { update: entity_id, fields: expectedFields(values, rows ?? []) },
      update({ ...details, ...standing, entity_id }).unwrap(),
    );
    notify({ kind: 'success', message: `${name} was saved.` });
  }

  return {
    source,
    rows,
    save: (values, row) => (row ? edit(values, row) : add(values)),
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
