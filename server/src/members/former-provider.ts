import type { Scope } from '../access/scope';
import type { Queries } from '../database/database';
import type { Services } from '../services';
import { endMemberships, withdrawInvitations } from './changes';
import { deactivateKeys } from './footprint';

/** When a client leaves a provider, the memberships, invitations and keys that its staff have there end too. */
export async function dropFormerProvider(
  services: Services,
  tx: Queries,
  scope: Scope,
  providerId: string,
): Promise<void> {
  const clientId = scope.organization.entity_id;
  const staff = await tx
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email', 'role'])
    .where('organization_id', '=', providerId)
    .execute();
  for (const person of staff) {
    const api_keys = await tx
      .selectFrom('api_keys')
      .select('id as entity_id')
      .where('organization_id', '=', clientId)
      .where('created_by_id', '=', person.id)
      .execute();
    await deactivateKeys(services, tx, scope, { api_keys });
    await withdrawInvitations(services, tx, scope, person.email);
    await endMemberships(services, tx, scope, person, [clientId]);
  }
}
