import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { KeyCaller } from '../../identity/access/callers';
import { customersOf, readStates, type OrganizationState } from './state';

/** The key's organization and its customers, as the key may see them. */
export interface Snapshot {
  own: OrganizationState;
  isProvider: boolean;
  /** By name. */
  customers: OrganizationState[];
  /** The names of those that can still be restored. */
  deletedCustomers: string[];
  /** By the provider: the organization's own, or that above it. */
  sharedGroups: { id: string; name: string }[];
  interpreters: { id: string; name: string }[];
}

const byName = new Intl.Collator('en', { numeric: true });

export async function takeSnapshot(
  services: Services,
  { organizationId, access }: KeyCaller,
): Promise<Snapshot> {
  const db = services.database.unscoped;
  const [own] = await readStates(services, [organizationId]);
  if (!own) throw notFound('The organization');
  const listed = await customersOf(db, organizationId);
  const customers = await readStates(
    services,
    listed.map(({ id }) => id),
  );
  return {
    own,
    isProvider: access.grants.some((grant) => grant.organization_type === 'mssp'),
    customers: customers
      .filter(({ managed_by }) => managed_by === organizationId)
      .sort((one, other) => byName.compare(one.name, other.name) || one.id.localeCompare(other.id)),
    deletedCustomers: listed.flatMap(({ name, deleted_at }) => (deleted_at ? name : [])),
    sharedGroups: await db
      .selectFrom('host_groups')
      .select(['id', 'name'])
      .where('organization_id', '=', own.managed_by ?? own.id)
      .where('shared', '=', true)
      .execute(),
    interpreters: await db.selectFrom('exec_scripts').select(['id', 'name']).execute(),
  };
}
