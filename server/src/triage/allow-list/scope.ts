import { forbidden } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import {
  isProviderOrPlatformStaff,
  type OrganizationAccess,
} from '../../identity/access/organization-access';
import { withinLimit, withManaged } from '../../identity/access/scope';
import type { Queue } from '../alerts/queue';

/** Which allow-list a caller works on, and which organizations it covers. */
export interface AllowListScope extends Queue {
  seesHidden: boolean;
  /** The organization and, for a provider, every client within the caller's limit: all that they can make an entry cover. */
  withCustomers: string[];
  /** Those of them that are open to the caller. */
  inReach: string[];
  /** Whose own entries a list shows: with `scope=managed`, also those of all that it manages. */
  listed: string[];
}

export async function allowListScopeOf(
  { database }: Services,
  queue: Queue,
  access: OrganizationAccess,
): Promise<AllowListScope> {
  const { organization } = queue;
  // A change is to one organization's list, whatever scope was asked for.
  const organizationIds = [organization.entity_id];
  const isProvider = organization.organization_type === 'mssp';
  const withCustomers = isProvider
    ? withinLimit(queue, await withManaged(database.unscoped, organization))
    : organizationIds;
  const accessible =
    isProvider && access.lacksMfa
      ? await withManaged(database.unscoped, organization, access)
      : withCustomers;
  return {
    ...queue,
    organizationIds,
    seesHidden: isProviderOrPlatformStaff(access, organization),
    withCustomers,
    inReach: accessible,
    listed: queue.organizationIds,
  };
}

export function requireHiddenAccess({ seesHidden }: AllowListScope): void {
  if (!seesHidden)
    throw forbidden(
      'provider_required',
      "Hidden entries are for the provider's staff and employees",
    );
}

/** Such an entry would silence alerts of customers that the caller does not reach. */
export function requireEveryCustomer({ customers }: AllowListScope): void {
  if (customers)
    throw forbidden(
      'customers_limited',
      'You are limited to chosen customers, so you cannot make or change an entry for all of them',
    );
}
