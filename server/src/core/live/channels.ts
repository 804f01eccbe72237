import { entityId } from '@redoubt/shared-contracts/envelope';
import type { LiveAction, LiveHint } from '@redoubt/shared-contracts/live';
import type { Queries } from '../database/database';
import { among } from '../database/queries';
import type { LiveEvent } from './transport';
import { kindsSent } from './variants';

export type PendingHint = LiveHint & { action: LiveAction };

/** Under both NOTIFY's 8,000 bytes and hosted Pusher's 10 KB, with the wrapping. */
const MAX_BYTES = 7000;

interface ChannelOwner {
  id: string;
  channel_epoch: number;
}

interface Listener {
  channel: string;
  /** The only customers whose hints it carries, if it is a limited member's. */
  customers?: ReadonlySet<string>;
}

/** A provider's member who is limited has a channel of their own, as hosted Pusher cannot filter one. */
export function channelName({ id, channel_epoch }: ChannelOwner, limitedUserId?: string): string {
  const name = `private-organization.${id}.${channel_epoch}`;
  return limitedUserId ? `${name}.${limitedUserId}` : name;
}

/** By organization, its channel and those of its limited members. */
export async function listenersOf(
  db: Queries,
  organizations: ChannelOwner[],
): Promise<Map<string, Listener[]>> {
  const limited = await db
    .selectFrom('memberships')
    .select(['organization_id', 'user_id', 'customers'])
    .where(
      among(
        'organization_id',
        organizations.map(({ id }) => id),
      ),
    )
    .where('customers', 'is not', null)
    .execute();
  return new Map(
    organizations.map((organization) => [
      organization.id,
      [
        { channel: channelName(organization) },
        ...limited
          .filter(({ organization_id }) => organization_id === organization.id)
          .map(({ user_id, customers }) => ({
            channel: channelName(organization, user_id),
            customers: new Set(customers),
          })),
      ],
    ]),
  );
}

export function organizationOfChannel(channel: string): string | undefined {
  return entityId.safeParse(channel.split('.')[1]).data;
}

/** Each hint goes to its own organization, to that one's provider and to the platform. */
export async function addressHints(db: Queries, hints: PendingHint[]): Promise<LiveEvent[]> {
  const ids = [...new Set(hints.map((hint) => hint.organization_id))];
  const providers = db.selectFrom('organizations').select('managed_by').where(among('id', ids));
  const organizations = await db
    .selectFrom('organizations')
    .select(['id', 'managed_by', 'organization_type', 'channel_epoch', 'variants'])
    .where((eb) =>
      eb.or([
        among('id', ids),
        eb('id', 'in', providers),
        eb('organization_type', '=', 'superadmin'),
      ]),
    )
    .execute();
  const byId = new Map(organizations.map((organization) => [organization.id, organization]));
  const platform = organizations.filter(
    ({ organization_type }) => organization_type === 'superadmin',
  );

  const listeners = await listenersOf(db, organizations);
  const channelsFor = (id: string): string[] =>
    [...new Set([id, byId.get(id)?.managed_by ?? id, ...platform.map((each) => each.id)])].flatMap(
      (owner) =>
        (listeners.get(owner) ?? [])
          .filter(({ customers }) => owner === id || !customers || customers.has(id))
          .map(({ channel }) => channel),
    );

  const events: LiveEvent[] = [];
  const filling = new Map<string, { hints: LiveHint[]; bytes: number }>();
  const withVariantKinds = hints.flatMap((hint) => {
    const variants = byId.get(hint.organization_id)?.variants ?? [];
    return kindsSent(hint.kind, variants).map((kind) => ({ ...hint, kind }));
  });
  for (const { action, ...hint } of withVariantKinds) {
    const bytes = JSON.stringify(hint).length + 1;
    for (const channel of channelsFor(hint.organization_id)) {
      let message = filling.get(action + channel);
      if (!message || message.bytes + bytes > MAX_BYTES) {
        message = { hints: [], bytes: 0 };
        filling.set(action + channel, message);
        events.push({ channel, name: action, data: { hints: message.hints } });
      }
      message.hints.push(hint);
      message.bytes += bytes;
    }
  }
  return events;
}
