import type { Variant } from '@redoubt/shared-contracts/findings';
import type { OrganizationSummary, Role } from '@redoubt/shared-contracts/organizations';
import { sql } from 'kysely';
import type { Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { forbidden } from '../../core/http/api-error';
import {
  accessibleOrganizations,
  atLeast,
  customerLimit,
  defaultOrganizationId,
  type AccessibleOrganization,
  type OrganizationAccess,
} from './organization-access';

/** Who acts and where. Every function on tenant data takes one. */
export interface Scope {
  actor: Actor;
  organization: AccessibleOrganization;
  /** That organization, and with `scope=managed` those it manages, where the role is no lower. */
  organizationIds: string[];
  /** Set for a provider's member who is limited to these customers, and must learn of no other. */
  customers?: string[];
}

interface Wanted {
  role: Role;
  organizationId?: string;
  managed?: boolean;
  variant?: Variant;
}

export async function resolveScope(
  db: Queries,
  { actor, access }: { actor: Actor; access: OrganizationAccess },
  wanted: Wanted,
): Promise<Scope> {
  const id = wanted.organizationId ?? defaultOrganizationId(access);
  // An employee may belong nowhere, and then starts in the first organization.
  const [organization] = await accessibleOrganizations(db, access, id ? [id] : undefined);
  // The same answer whether or not it exists.
  if (!organization) {
    throw forbidden('organization_forbidden', 'You have no access to this organization');
  }
  if (organization.blocked_by === 'sso') {
    throw forbidden('sso_required', `To enter ${organization.name}, sign in by single sign-on`);
  }
  if (organization.blocked_by === 'mfa') {
    throw forbidden(
      'mfa_required',
      `To enter ${organization.name}, turn on multi-factor authentication`,
    );
  }
  if (!atLeast(organization.role, wanted.role)) {
    throw forbidden(
      'role_required',
      `This needs the ${wanted.role} role in ${organization.name}; yours is ${organization.role}`,
    );
  }
  if (wanted.variant && !organization.variants.includes(wanted.variant)) {
    throw forbidden(
      'variant_off',
      `The ${wanted.variant} variant is turned off for ${organization.name}`,
    );
  }
  const organizationIds = wanted.managed
    ? await withManaged(db, organization, access, wanted.variant)
    : [organization.entity_id];
  const customers = customerLimit(access, organization.entity_id);
  return { actor, organization, organizationIds, customers };
}

/** Of the scope's organization and its customers, those that the caller's limit leaves. */
export function withinLimit({ organization, customers }: Scope, ids: string[]): string[] {
  if (!customers) return ids;
  const reached = new Set([organization.entity_id, ...customers]);
  return ids.filter((id) => reached.has(id));
}

/** Given the access of a caller who is in the organization, it leaves out those closed to them. */
export async function withManaged(
  db: Queries,
  organization: Pick<OrganizationSummary, 'entity_id' | 'organization_type'>,
  access?: OrganizationAccess,
  variant?: Variant,
): Promise<string[]> {
  const { entity_id, organization_type } = organization;
  const limit = access && customerLimit(access, entity_id);
  const rows = await db
    .selectFrom('organizations')
    .select('id')
    .where('deleted_at', 'is', null)
    .$if(organization_type !== 'superadmin', (query) =>
      query.where((eb) => eb('id', '=', entity_id).or('managed_by', '=', entity_id)),
    )
    .$if(!!limit, (query) => query.where(among('id', [entity_id, ...(limit ?? [])])))
    .$if(!!access?.lacksMfa, (query) => query.where('require_mfa', '=', false))
    .$if(!!variant, (query) => query.where(sql<boolean>`${variant} = any(variants)`))
    .execute();
  return rows.map((row) => row.id);
}

/** Every organization, as an employee sees them from the platform's own. */
export async function platformScope(
  db: Queries,
  caller: { actor: Actor; access: OrganizationAccess },
): Promise<Scope> {
  const platform = await db
    .selectFrom('organizations')
    .select('id')
    .where('organization_type', '=', 'superadmin')
    .where('deleted_at', 'is', null)
    .orderBy('created_at')
    .executeTakeFirstOrThrow();
  return resolveScope(db, caller, { role: 'viewer', organizationId: platform.id, managed: true });
}
