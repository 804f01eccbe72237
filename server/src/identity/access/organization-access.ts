import type {
  OrganizationSummary,
  OrganizationType,
  Role,
} from '@redoubt/shared-contracts/organizations';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';

/** A role held directly. It also holds in the organizations that this one manages. */
export interface Grant {
  organization_id: string;
  organization_type: OrganizationType;
  role: Role;
  /** If it is a list, the role holds in no other customer. */
  customers?: string[] | null;
}

interface Roles {
  /** Oldest first. */
  grants: Grant[];
  /** An employee's role in organizations where no grant gives more. */
  everywhere?: Role;
}

/** Which organizations a session or a key may enter. */
export interface OrganizationAccess extends Roles {
  /** What the user holds too, but only by single sign-on. It gives this session nothing. */
  withheld?: Roles;
  /** Closes the organizations that require MFA. */
  lacksMfa?: boolean;
}

const ROLES: Role[] = ['viewer', 'analyst', 'admin'];

export function atLeast(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

function holdsFromAbove(grant: Grant, id: string, managedBy: string | null): boolean {
  if (grant.organization_type === 'superadmin') return true;
  return grant.organization_id === managedBy && (grant.customers?.includes(id) ?? true);
}

function roleIn(access: Roles, id: string, managedBy: string | null): Role | undefined {
  const held = access.grants
    .filter((grant) => grant.organization_id === id || holdsFromAbove(grant, id, managedBy))
    .map((grant) => grant.role);
  return ROLES.findLast((role) => role === access.everywhere || held.includes(role));
}

/** The customers to which the caller's role in a provider is limited. Undefined if it holds in all. */
export function customerLimit(access: Roles, providerId: string): string[] | undefined {
  const own = access.grants.find((grant) => grant.organization_id === providerId);
  if (!own?.customers) return undefined;
  const others = access.grants.filter((grant) => grant !== own);
  const fromPlatform = roleIn({ ...access, grants: others }, providerId, null);
  return fromPlatform && atLeast(fromPlatform, own.role) ? undefined : own.customers;
}

/** False for a client's own users and keys, and true for its provider's staff and the platform's. */
export function isProviderOrPlatformStaff(
  { grants, everywhere }: OrganizationAccess,
  organization: Pick<OrganizationSummary, 'entity_id' | 'organization_type' | 'managed_by'>,
): boolean {
  const { entity_id, organization_type, managed_by } = organization;
  return (
    organization_type !== 'client' ||
    !!everywhere ||
    grants.some((grant) => holdsFromAbove(grant, entity_id, managed_by))
  );
}

export function defaultOrganizationId({
  grants,
  withheld,
}: OrganizationAccess): string | undefined {
  const preferred = grants.find((grant) => grant.organization_type !== 'client');
  return (preferred ?? grants[0] ?? withheld?.grants[0])?.organization_id;
}

/** An organization as one caller may enter it. */
export type AccessibleOrganization = Omit<OrganizationSummary, 'global_agent_settings'>;

const byName = new Intl.Collator('en', { numeric: true });

/** By name, blocked ones included. With `only`, just those of the given organizations that are accessible. */
export async function accessibleOrganizations(
  db: Queries,
  access: OrganizationAccess,
  only?: string[],
): Promise<AccessibleOrganization[]> {
  let query = db
    .selectFrom('organizations as o')
    .leftJoin('organizations as provider', 'provider.id', 'o.managed_by')
    .select(['o.id', 'o.name', 'o.organization_type', 'o.managed_by'])
    .select(['provider.name as managed_by_name', 'o.require_mfa', 'o.variants'])
    .where('o.deleted_at', 'is', null)
    .orderBy('o.id');
  if (only) query = query.where(among('o.id', only));
  const { withheld = { grants: [] } } = access;
  const grants = [...access.grants, ...withheld.grants];
  if (!access.everywhere && !grants.some((grant) => grant.organization_type === 'superadmin')) {
    const held = grants.map((grant) => grant.organization_id);
    query = query.where((eb) => eb.or([among('o.id', held), among('o.managed_by', held)]));
  }

  return (await query.execute())
    .flatMap(({ id, require_mfa, ...row }) => {
      const usable = roleIn(access, id, row.managed_by);
      const role = usable ?? roleIn(withheld, id, row.managed_by);
      if (!role) return [];
      let blocked_by: OrganizationSummary['blocked_by'] = null;
      if (!usable) blocked_by = 'sso';
      else if (require_mfa && access.lacksMfa) blocked_by = 'mfa';
      const is_managed = !!row.managed_by;
      const is_limited = !!customerLimit(access, id);
      return {
        ...row,
        entity_id: id,
        is_managed,
        role,
        blocked_by,
        ...(is_limited && { is_limited }),
      };
    })
    .sort((one, other) => byName.compare(one.name, other.name));
}
