/** The customers that a provider's member or invitation is limited to. Null is all of them. */
import type { Role } from '@redoubt/shared-contracts/organizations';
import { sql } from 'kysely';
import { auditAll, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import { among } from '../../core/database/queries';
import { badField } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import type { Scope } from '../../identity/access/scope';

export type CustomerLimit = string[] | null;

export const ADMIN_NOT_LIMITED = 'An admin reaches every customer, and cannot be limited';

const LIMITED_TABLES = ['memberships', 'invitations', 'former_members'] as const;

/** A deleted customer stays in a stored limit, unseen, so that restoring it undoes the deletion. */
export function shownLimit(stored: CustomerLimit, present: ReadonlySet<string>): CustomerLimit {
  return stored && stored.filter((id) => present.has(id));
}

/**
 * The limit as it is stored. Call it with the admin rights locked, which keeps a customer from
 * moving to another provider meanwhile.
 */
export async function readLimit(
  tx: Queries,
  { organization }: Scope,
  role: Role | undefined,
  given: CustomerLimit,
): Promise<CustomerLimit> {
  if (!given) return null;
  if (organization.organization_type !== 'mssp')
    throw badField('customers', `${organization.name} is not a provider`);
  if (role === 'admin') throw badField('customers', ADMIN_NOT_LIMITED);
  const found = await tx
    .selectFrom('organizations')
    .select('id')
    .where(among('id', given))
    .where('managed_by', '=', organization.entity_id)
    .where('deleted_at', 'is', null)
    .execute();
  const known = new Set(found.map(({ id }) => id));
  const stray = given.find((id) => !known.has(id));
  if (stray) throw badField('customers', `${stray} is not a customer of ${organization.name}`);
  return [...known].sort();
}

/** What a former member was limited to, so that inviting them back gives them no more by default. */
export async function formerLimit(
  tx: Queries,
  { entity_id, organization_type }: Scope['organization'],
  email: string,
): Promise<CustomerLimit> {
  if (organization_type !== 'mssp') return null;
  const former = await tx
    .selectFrom('former_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select('customers')
    .where((eb) => eb.and({ organization_id: entity_id, email }))
    .executeTakeFirst();
  return former?.customers ?? null;
}

/** For a customer that leaves its provider. Should it come back, nobody who is limited regains it unasked. */
export async function dropFromLimits(
  { live, now }: Services,
  tx: Queries,
  actor: Actor,
  { providerId, customerId }: { providerId: string; customerId: string },
): Promise<void> {
  const namesIt = sql<boolean>`organization_id = ${providerId} and ${customerId} = any(customers)`;
  const members = await tx
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email', sql.lit('membership.changed' as const).as('action')])
    .where(namesIt)
    .execute();
  const invited = await tx
    .selectFrom('invitations')
    .select(['id', 'email', sql.lit('invitation.changed' as const).as('action')])
    .where(namesIt)
    .execute();
  for (const table of LIMITED_TABLES) {
    await sql`update ${sql.table(table)} set customers = array_remove(customers, ${customerId})
      where ${namesIt}`.execute(tx);
  }
  const entries = [...members, ...invited].map(({ id, email, action }) => ({
    organizationId: providerId,
    action,
    actor,
    at: now(),
    targetId: id,
    before: { email, customers_removed: [customerId] },
    after: { email },
  }));
  await auditAll(tx, entries);
  if (entries.length) live.hint('update', 'user', providerId, []);
}

/** In an organization of another kind a limit would mean nothing, and its members could gain by that. */
export async function refuseWhileLimited(tx: Queries, providerId: string): Promise<void> {
  for (const table of ['memberships', 'invitations'] as const) {
    const limited = await tx
      .selectFrom(table)
      .select('role')
      .where('organization_id', '=', providerId)
      .where('customers', 'is not', null)
      .executeTakeFirst();
    if (!limited) continue;
    throw badField(
      'organization_type',
      'Some of its users are limited to chosen customers. Remove them, or lift their limits, first',
    );
  }
}
