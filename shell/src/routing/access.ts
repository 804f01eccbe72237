/** Who may see what, and where the others go. */
import type { User } from '@redoubt/shared-contracts/auth';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type {
  Audience,
  RemoteDescription,
  ViewDescription,
} from '@redoubt/shared-contracts/remote';

export const EMPLOYEE_DASHBOARD = '/redoubt/dashboard';

export interface View extends ViewDescription {
  remote: RemoteDescription;
}

export function viewsOf({ remotes }: Pick<ConsoleConfig, 'remotes'>): View[] {
  return remotes.flatMap((remote) => remote.views.map((view) => ({ ...view, remote })));
}

export function belongsTo(audience: Audience, user: User | null): boolean {
  if (audience === 'anyone') return true;
  if (!user) return audience === 'signed-out';
  if (audience === 'employee') return user.is_employee;
  if (audience === 'provider') {
    return user.organizations.some(({ organization_type }) => organization_type !== 'client');
  }
  return audience === 'member';
}

export function landingPath(user: User): string {
  return belongsTo('provider', user) ? '/organizations' : '/alerts';
}

export function dashboardPath(user: User, views: View[]): string {
  const available = views.some(({ path }) => path === EMPLOYEE_DASHBOARD);
  return user.is_employee && available ? EMPLOYEE_DASHBOARD : landingPath(user);
}
