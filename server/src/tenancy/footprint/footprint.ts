/** The one list of what can outlast a removal or a move. Both show it, and both end it from here. */
import type {
  FootprintChoices,
  FootprintItem,
  FootprintKind,
} from '@redoubt/shared-contracts/footprint';
import { among } from '../../core/database/queries';
import { conflict } from '../../core/http/api-error';
import { apiKeys, identityProviders, invitations, memberships, membershipsBy } from './access';
import { channelUrls, mailRecipients, slackHooks } from './destinations';
import { endMembership } from './endings';
import { feedDestinations } from './feed-destinations';
import type { Finder, Leftover, Search } from './leftover';

export interface Found extends Leftover {
  id: string;
  kind: FootprintKind;
}

/** Any of them could be a second account of the leaver's, so it takes its own leftovers with it. */
const invitedMembers: Finder = async (search) => {
  const { services, tx, actor, userIds } = search;
  return (await membershipsBy(search, 'invited_by_id'))
    .filter(({ user_id }) => user_id !== actor.id && !userIds.includes(user_id))
    .map(({ organization_id, user_id, role, email, email_verified }) => ({
      organizationId: organization_id,
      key: user_id,
      description: `The ${role} ${email}, whom they invited${email_verified ? '' : ' by a copied link'}`,
      isOptional: true,
      async revoke() {
        const theirs = { userIds: [user_id], addresses: [email], leaving: organization_id };
        const organizationIds =
          organization_id === search.leaving ? search.organizationIds : [organization_id];
        await revokeLeftovers(await findLeftovers({ ...search, ...theirs, organizationIds }));
        await endMembership(services, tx, actor, organization_id, user_id);
      },
    }));
};

const FINDERS: Record<FootprintKind, Finder> = {
  membership: memberships,
  api_key: apiKeys,
  invitation: invitations,
  mail_recipient: mailRecipients,
  channel_url: channelUrls,
  slack_hook: slackHooks,
  feed_destination: feedDestinations,
  invited_member: invitedMembers,
  identity_provider: identityProviders,
};

/** What a key set up counts as its maker's. For a client that leaves a provider, so does what any key of that provider did. */
async function withKeys(search: Search): Promise<Search> {
  const { tx, userIds, organizationIds, leaving } = search;
  const provider = organizationIds.includes(leaving) ? [] : [leaving];
  const keys = await tx
    .selectFrom('api_keys')
    .select('id')
    .where('parent_id', 'is', null)
    .where((eb) => eb.or([among('created_by_id', userIds), among('organization_id', provider)]))
    .execute();
  return { ...search, userIds: [...userIds, ...keys.map(({ id }) => id)] };
}

export async function findLeftovers(ofPeople: Search): Promise<Found[]> {
  const search = await withKeys(ofPeople);
  const found: Found[] = [];
  for (const [kind, find] of Object.entries(FINDERS) as [FootprintKind, Finder][]) {
    const leftovers = await find(search);
    leftovers.sort((one, other) => one.description.localeCompare(other.description));
    for (const leftover of leftovers)
      found.push({ ...leftover, kind, id: `${kind}/${leftover.organizationId}/${leftover.key}` });
  }
  return found;
}

/** By organization. */
export async function presentLeftovers({ tx }: Search, found: Found[]): Promise<FootprintItem[]> {
  const ids = [...new Set(found.map(({ organizationId }) => organizationId))];
  const organizations = await tx
    .selectFrom('organizations')
    .select(['id', 'name', 'deleted_at'])
    .where(among('id', ids))
    .orderBy('name')
    .execute();
  return organizations.flatMap((organization) =>
    found
      .filter(({ organizationId }) => organizationId === organization.id)
      .map(({ id, kind, description, isOptional }) => ({
        id,
        kind,
        organization_id: organization.id,
        organization_name: organization.name,
        organization_deleted: !!organization.deleted_at,
        description,
        revoked_by_default: !isOptional,
      })),
  );
}

/** Without choices, all but the optional ones. With them, nothing that was not shown is decided. */
export async function revokeLeftovers(found: Found[], choices?: FootprintChoices): Promise<void> {
  if (choices && found.some(({ id }) => !choices[id])) {
    throw conflict(
      'footprint_changed',
      'They have set up more since the list was read, so nothing was changed. Check the list again.',
    );
  }
  for (const { id, isOptional, revoke } of found)
    if (choices ? choices[id] === 'revoke' : !isOptional) await revoke();
}
