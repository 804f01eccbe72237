import { randomUUID } from 'node:crypto';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { audit, auditAccount, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { UserRow } from './users';

export interface NewUser extends Pick<
  UserRow,
  'email' | 'first_name' | 'last_name' | 'password_hash'
> {
  isOwner?: boolean;
  /** True unless said otherwise. */
  email_verified?: boolean;
  memberships: {
    organizationId: string;
    role: Role;
    customers?: string[] | null;
    invitedById?: string | null;
  }[];
}

export async function addMembership(
  tx: Queries,
  { actor, at }: { actor: Actor; at: Date },
  { id, email }: UserRow,
  { organizationId, role, customers, invitedById }: NewUser['memberships'][number],
): Promise<void> {
  const added = await tx
    .insertInto('memberships')
    .values({
      organization_id: organizationId,
      user_id: id,
      role,
      customers,
      invited_by_id: invitedById,
      created_at: at,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('role')
    .executeTakeFirst();
  if (!added) return;
  const platforms = tx
    .selectFrom('organizations')
    .select('id')
    .where((eb) => eb.and({ id: organizationId, organization_type: 'superadmin' }));
  await tx
    .updateTable('users')
    .set({ left_platform: false })
    .where((eb) => eb.and({ id, left_platform: true }).and(eb.exists(platforms)))
    .execute();
  const after = { email, role, ...(customers && { customers }) };
  await audit(tx, organizationId, { action: 'membership.added', actor, at, targetId: id, after });
}

export async function createUser(
  tx: Queries,
  { actor, at }: { actor: Actor; at: Date },
  { isOwner = false, email_verified = true, memberships, ...details }: NewUser,
): Promise<UserRow> {
  const user = await tx
    .insertInto('users')
    .values({
      ...details,
      id: randomUUID(),
      email_verified,
      is_owner: isOwner,
      is_employee: isOwner,
      created_at: at,
    })
    .returningAll()
    .executeTakeFirstOrThrow();

  const { id, email } = user;
  for (const membership of memberships) await addMembership(tx, { actor, at }, user, membership);
  await tx.deleteFrom('signups').where('email', '=', email).execute();
  await auditAccount(tx, id, {
    action: 'account.created',
    actor,
    at,
    after: { email, is_owner: isOwner },
  });
  return user;
}
