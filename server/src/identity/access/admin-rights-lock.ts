/**
 * Keeps a key, an invitation or a channel from being made behind the removal that should have ended
 * it. A transaction takes this lock before any other.
 */
import { sql } from 'kysely';
import { asOwner, type Queries } from '../../core/database/database';
import { forbidden } from '../../core/http/api-error';
import { requireStillManaging } from './manage-scope';
import type { Scope } from './scope';

/** "auth" in ASCII. */
const ADMIN_RIGHTS_LOCK = 0x61757468;

/** Whichever way the user signs in. */
export async function isAdminOf(
  db: Queries,
  userId: string | null,
  organizationId: string,
): Promise<boolean> {
  const held = await db
    .selectFrom('memberships')
    .innerJoin('organizations as held', 'held.id', 'organization_id')
    .innerJoin('organizations as o', (join) => join.on('o.id', '=', organizationId))
    .select('role')
    .where('user_id', '=', userId)
    .where('role', '=', 'admin')
    .where('held.deleted_at', 'is', null)
    .where(sql<boolean>`(held.id in (o.id, o.managed_by) or held.organization_type = 'superadmin')`)
    .executeTakeFirst();
  return !!held;
}

/**
 * Until the transaction ends, the caller stays an admin here. To `revoke` is to take someone's
 * rights away, which waits for all that others are setting up.
 */
export async function lockAdminRights(
  tx: Queries,
  { actor, organization }: Scope,
  purpose: 'set up' | 'revoke' = 'set up',
): Promise<void> {
  await (
    purpose === 'revoke'
      ? sql`select pg_advisory_xact_lock(${ADMIN_RIGHTS_LOCK})`
      : sql`select pg_advisory_xact_lock_shared(${ADMIN_RIGHTS_LOCK})`
  ).execute(tx);
  if (actor.kind === 'key') return asOwner(tx, () => requireStillManaging(tx, actor.id));
  if (actor.kind !== 'user') return;
  if (await asOwner(tx, () => isAdminOf(tx, actor.id, organization.entity_id))) return;
  throw forbidden('role_required', `You are no longer an admin of ${organization.name}`);
}
