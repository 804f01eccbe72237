import type { FootprintKind } from '@redoubt/shared-contracts/footprint';
import type { Member } from '@redoubt/shared-contracts/members';
import { Callout } from '@redoubt/shared-ui';
import { formatCount, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

const WAYS_IN: string[] = [
  'membership',
  'api_key',
  'channel_url',
  'slack_hook',
  'feed_destination',
] satisfies FootprintKind[];
const MAX_LISTED = 5;

/** What a member has or has set up, through which they could still learn of other customers. */
export function BeyondLimit({ member, limit }: { member: Member; limit: string[] }): ReactNode {
  const { data } = useRead(
    {
      path: '/organization/{id}/user/{user_id}/footprint',
      params: { id: member.organization_id, user_id: member.entity_id },
    },
    ['user', 'api_key'],
    { dropWhenUnused: true },
  );
  const beyond = data?.items.filter(
    ({ kind, organization_id }) => WAYS_IN.includes(kind) && !limit.includes(organization_id),
  );
  if (!beyond?.length) return null;
  return (
    <Callout intent="warning" title="The limit does not end what they have or have set up:">
      {beyond.slice(0, MAX_LISTED).map(({ id, description, organization_name }) => (
        <div key={id}>
          {description}, in {organization_name}
        </div>
      ))}
      {beyond.length > MAX_LISTED && `And ${formatCount(beyond.length - MAX_LISTED)} more.`}
    </Callout>
  );
}
