/** What sharing a group and sharing a rule with a provider's customers have in common. */
import { auditAll, type AuditEntry } from '../../core/audit/audit';
import { asOwner, type Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import type { Edited } from '../../core/database/tables/policies';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { withinLimit, withManaged, type Scope } from '../../identity/access/scope';
import { entryForEdit, type EditedKind } from './edits';
import { announcePolicy } from './revision';

type Shareable = Edited & { shared: boolean };

export async function providerOf(tx: Queries, organizationId: string): Promise<string | null> {
  const organization = tx.selectFrom('organizations').where('id', '=', organizationId);
  return (await organization.select('managed_by').executeTakeFirst())?.managed_by ?? null;
}

/**
 * A provider's customers within the caller's limit, and none for another kind of organization. Given
 * the caller's access, it also leaves out those that require MFA of a caller who lacks it.
 */
export async function clientsOf(
  db: Queries,
  scope: Scope,
  access?: OrganizationAccess,
): Promise<string[]> {
  const { organization } = scope;
  if (organization.organization_type !== 'mssp') return [];
  const all = withinLimit(scope, await withManaged(db, organization, access));
  return all.filter((id) => id !== organization.entity_id);
}

export async function namesOf(
  tx: Queries,
  organizationIds: string[],
): Promise<Map<string, string>> {
  const named = tx.selectFrom('organizations').select(['id', 'name']);
  const rows = await named.where(among('id', organizationIds)).execute();
  return new Map(rows.map(({ id, name }) => [id, name]));
}

export function refuseSharing({ organization }: Scope, shared: boolean | undefined): void {
  if (shared && organization.organization_type !== 'mssp')
    throw badField('shared', `${organization.name} is not a provider`);
}

/** Each customer's agents get the change at once, and its trail shows it, as it is their hosts that follow it. */
export async function announceToCustomers(
  services: Services,
  tx: Queries,
  scope: Scope,
  entry: AuditEntry,
): Promise<void> {
  await asOwner(tx, async () => {
    const customers = await clientsOf(tx, scope);
    await auditAll(
      tx,
      customers.map((organizationId) => ({ ...entry, organizationId })),
    );
    announcePolicy(services, customers);
  });
}

/** To a customer, what becomes shared is added, and it learns nothing of a version that was not shared. */
export async function announceShared(
  services: Services,
  tx: Queries,
  scope: Scope,
  kind: EditedKind,
  versions: { before?: Shareable; after?: Shareable },
): Promise<void> {
  const [before, after] = [versions.before, versions.after].map((version) =>
    version?.shared ? version : undefined,
  );
  if (!before && !after) return;
  const editor = { actor: scope.actor, at: services.now() };
  await announceToCustomers(services, tx, scope, entryForEdit(editor, kind, { before, after }));
}
