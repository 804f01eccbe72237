/** The one way in which a membership or an invitation ends. */
import { audit, type Actor } from '../../core/audit/audit';
import type { Queries } from '../../core/database/database';
import type { Services } from '../../core/services';
import { endSessions } from '../../identity/sessions/sessions';
import { lockUser } from '../../identity/users/users';
import { endPlatformRights } from '../platform/staff';

/** What came through the organization's identity provider ends with it. */
export async function endMembership(
  services: Services,
  tx: Queries,
  actor: Actor,
  organization_id: string,
  user_id: string,
): Promise<void> {
  const user = await lockUser(tx, user_id);
  const ended = await tx
    .deleteFrom('memberships')
    .where((eb) => eb.and({ organization_id, user_id }))
    .returning(['role', 'customers'])
    .executeTakeFirst();
  if (!ended) return;

  const providers = tx
    .selectFrom('identity_providers')
    .select('id')
    .where('organization_id', '=', organization_id);
  await endSessions(services, tx, (eb) =>
    eb('user_id', '=', user_id).and('identity_provider_id', 'in', providers),
  );
  await tx
    .deleteFrom('identities')
    .where('user_id', '=', user_id)
    .where('identity_provider_id', 'in', providers)
    .execute();

  const removed_at = services.now();
  const { customers } = ended;
  await tx
    .insertInto('former_members')
    .values({ organization_id, user_id, removed_at, customers })
    .onConflict((known) =>
      known.columns(['organization_id', 'user_id']).doUpdateSet({ removed_at, customers }),
    )
    .execute();
  await endPlatformRights(services, tx, actor, user, organization_id);
  await audit(tx, organization_id, {
    action: 'membership.removed',
    actor,
    at: removed_at,
    targetId: user_id,
    before: { email: user.email, role: ended.role },
  });
  services.live.hint('update', 'user', organization_id, [user_id]);
}

export async function withdrawInvitation(
  { live, now }: Services,
  tx: Queries,
  actor: Actor,
  id: string,
): Promise<void> {
  const withdrawn = await tx
    .deleteFrom('invitations')
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
  if (!withdrawn) return;
  const { organization_id, email, role } = withdrawn;
  await audit(tx, organization_id, {
    action: 'invitation.withdrawn',
    actor,
    at: now(),
    targetId: id,
    before: { email, role },
  });
  live.hint('update', 'user', organization_id, [id]);
}
