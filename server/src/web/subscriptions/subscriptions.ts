import type { ChannelAuth } from '@redoubt/shared-contracts/live-channel';
import { forbidden } from '../../core/http/api-error';
import { channelName, organizationOfChannel } from '../../core/live/channels';
import type { Services } from '../../core/services';
import type { KeyCaller, UserCaller } from '../../identity/access/callers';
import { resolveScope, type Scope } from '../../identity/access/scope';

export function currentChannel({ database }: Services, scope: Scope): Promise<string> {
  const limitedUserId = (scope.customers && scope.actor.id) ?? undefined;
  return database.scoped(scope.organizationIds, (tx) =>
    tx
      .selectFrom('organizations')
      .select(['id', 'channel_epoch'])
      .where('id', '=', scope.organization.entity_id)
      .executeTakeFirstOrThrow()
      .then((organization) => channelName(organization, limitedUserId)),
  );
}

export async function authorizeSubscription(
  services: Services,
  caller: UserCaller | KeyCaller,
  { socket_id, channel_name }: { socket_id: string; channel_name: string },
): Promise<ChannelAuth> {
  const organizationId = organizationOfChannel(channel_name);
  if (!organizationId) {
    throw forbidden(
      'channel_forbidden',
      'There is no such channel. GET /api/live/channel names yours.',
    );
  }
  const scope = await resolveScope(services.database.unscoped, caller, {
    role: 'viewer',
    organizationId,
  });
  if (channel_name !== (await currentChannel(services, scope))) {
    throw forbidden(
      'channel_retired',
      'That channel is retired. GET /api/live/channel names the new one.',
    );
  }
  const credentialId = caller.kind === 'user' ? caller.sessionId : caller.keyId;
  return { auth: services.live.sign(socket_id, channel_name, credentialId) };
}
