import type { Actor } from '../../core/audit/audit';
import { accessibleOrganizations } from '../../identity/access/organization-access';
import { sessionAccessOf } from '../../identity/access/session-access';
import { actorFor } from '../../identity/users/users';
import type { Locked } from './store';

/** Whoever started or last resumed the rollout, as long as they are an admin where it was started. */
export async function senderOf({ tx, rollout }: Locked): Promise<Actor | undefined> {
  const users = tx.selectFrom('users').selectAll();
  const user = await users.where('id', '=', rollout.sender_id).executeTakeFirst();
  if (!user) return undefined;
  const { access } = await sessionAccessOf(tx, user, null);
  // How they had to sign in was checked when they did.
  const grants = [...access.grants, ...(access.withheld?.grants ?? [])];
  const [organization] = await accessibleOrganizations(tx, { grants }, [rollout.organization_id]);
  return organization?.role === 'admin' ? actorFor(user, null) : undefined;
}
