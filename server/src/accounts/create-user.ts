import { randomUUID } from 'node:crypto';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { audit, auditAccount, type Actor } from '../audit/audit';
import type { Queries } from '../database/database';
import type { UserRow } from './account';

export interface NewUser extends Pick<
  UserRow,
  'email' | 'first_name' | 'last_name' | 'password_hash'
> {
  isOwner?: boolean;
  memberships: { organizationId: string; role: Role }[];
}

/** Makes an account whose address counts as verified. */
export async function createUser(
  tx: Queries,
  { actor, at }: { actor: Actor; at: Date },
  { isOwner = false, memberships, ...details }: NewUser,
): Promise<UserRow> {
  const user = await tx
    .insertInto('users')
    .values({
      ...details,
      id: randomUUID(),
      verified: true,
      is_owner: isOwner,
      is_employee: isOwner,
      created_at: at,
    })
    .returningAll()
    .executeTakeFirstOrThrow();

  const { id, email } = user;
  for (const { organizationId, role } of memberships) {
    await tx
      .insertInto('memberships')
      .values({ organization_id: organizationId, user_id: id, role, created_at: at })
      .execute();
    const after = { email, role };
    await audit(tx, organizationId, { action: 'membership.added', actor, at, targetId: id, after });
  }
  await auditAccount(tx, id, {
    action: 'account.created',
    actor,
    at,
    after: { email, is_owner: isOwner },
  });
  return user;
}
