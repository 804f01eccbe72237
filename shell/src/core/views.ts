/** The views that the remotes describe, and who may see each. */
import type { User } from '@redoubt/shared-contracts/auth';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import type {
  Audience,
  RemoteDescription,
  ViewDescription,
} from '@redoubt/shared-contracts/remote';

export const SIGN_IN_PATH = '/login';

export interface View extends ViewDescription {
  remote: RemoteDescription;
}

export function viewsOf({ remotes }: Pick<ConsoleConfig, 'remotes'>): View[] {
  return remotes.flatMap((remote) => remote.views.map((view) => ({ ...view, remote })));
}

export function isInAudience(audience: Audience, user: User | null): boolean {
  if (audience === 'anyone') return true;
  if (!user) return audience === 'signed-out';
  if (audience === 'employee') return user.is_employee;
  if (audience === 'platform-admin') return user.is_platform_admin;
  if (audience === 'provider') {
    return user.organizations.some(({ organization_type }) => organization_type !== 'client');
  }
  return audience === 'member';
}

export type CurrentOrganization = Pick<OrganizationSummary, 'variants'> | null | undefined;

/** False for a view of a variant that is turned off for the tab's organization. */
export function isEnabledIn(
  organization: CurrentOrganization,
  { variant }: Pick<View, 'variant'>,
): boolean {
  return !variant || !organization || organization.variants.includes(variant);
}
