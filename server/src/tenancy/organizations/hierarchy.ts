/** An organization's place among the others: its kind and its provider, and who may change them. */
import type { OrganizationType } from '@redoubt/shared-contracts/organizations';
import type { Queries } from '../../core/database/database';
import type { Row } from '../../core/database/tables';
import { badField, conflict, forbidden } from '../../core/http/api-error';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { refuseWhileLimited } from './customer-limit';

type OrganizationRow = Row<'organizations'>;
export type Place = Pick<OrganizationRow, 'organization_type' | 'managed_by'>;

interface Wanted {
  organization_type?: OrganizationType;
  managed_by?: string | null;
}

/** Whether the caller is an admin of the platform, and of which providers. */
export function authorityOf({ grants }: OrganizationAccess): {
  overAll: boolean;
  providers: string[];
} {
  const adminOf = (kind: OrganizationType): string[] =>
    grants
      .filter((grant) => grant.role === 'admin' && grant.organization_type === kind)
      .map((grant) => grant.organization_id);
  return { overAll: adminOf('superadmin').length > 0, providers: adminOf('mssp') };
}

/** Whether the caller is an admin from above. An organization's own admins are not. */
export function administers(access: OrganizationAccess, { managed_by }: Place): boolean {
  const { overAll, providers } = authorityOf(access);
  return overAll || providers.includes(managed_by ?? '');
}

export function clientsOf(tx: Queries, id: string): Promise<Pick<OrganizationRow, 'deleted_at'>[]> {
  return tx.selectFrom('organizations').select('deleted_at').where('managed_by', '=', id).execute();
}

/** Keeps the last way to administer the platform from being removed. */
export function refuseOwnPlatform(
  { grants }: OrganizationAccess,
  { id, name, organization_type }: OrganizationRow,
): void {
  if (organization_type === 'superadmin' && grants.some((grant) => grant.organization_id === id)) {
    throw conflict(
      'own_platform',
      `Your own rights come from ${name}, so you cannot delete it or change its kind.`,
    );
  }
}

/** Holds the provider until the transaction ends, so that it is not deleted as it gains a client. */
export async function requireProvider(
  tx: Queries,
  { organization_type, managed_by }: Place,
): Promise<void> {
  if (!managed_by) return;
  if (organization_type !== 'client')
    throw badField('managed_by', 'Only a client can have a provider');
  const provider = await tx
    .selectFrom('organizations')
    .select('id')
    .where('id', '=', managed_by)
    .where('organization_type', '=', 'mssp')
    .where('deleted_at', 'is', null)
    .forShare()
    .executeTakeFirst();
  if (!provider) throw badField('managed_by', 'Choose a provider');
}

/** The place after an update. Throws unless the caller may make that change. */
export async function hierarchyAfterUpdate(
  tx: Queries,
  access: OrganizationAccess,
  before: OrganizationRow,
  wanted: Wanted,
): Promise<Place> {
  const next = {
    organization_type: wanted.organization_type ?? before.organization_type,
    managed_by:
      wanted.managed_by === undefined
        ? before.managed_by
        : (wanted.managed_by?.toLowerCase() ?? null),
  };
  const kindChanges = next.organization_type !== before.organization_type;
  if (!kindChanges && next.managed_by === before.managed_by) return next;

  if (!authorityOf(access).overAll) {
    throw forbidden(
      'role_required',
      "Only an admin of the platform can change an organization's kind or provider",
    );
  }
  if (next.managed_by === before.id)
    throw badField('managed_by', 'An organization cannot manage itself');
  await requireProvider(tx, next);
  if (kindChanges) {
    refuseOwnPlatform(access, before);
    if ((await clientsOf(tx, before.id)).length > 0) {
      throw badField(
        'organization_type',
        'It has clients, or deleted ones that can still be restored',
      );
    }
    await refuseWhileLimited(tx, before.id);
  }
  return next;
}
