import type { FootprintChoices, FootprintItem } from '@redoubt/shared-contracts/footprint';
import { Caption, Stack } from '@redoubt/shared-ui';
import { Checkbox, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';

interface FootprintListProps {
  items: FootprintItem[];
  choices: FootprintChoices;
  onChoose: (choices: FootprintChoices) => void;
}

const Items = styled.ul`
  margin: 0;
  padding-left: 24px;
  list-style: none;
`;

const EFFECTS: Record<string, string> = {
  mail_recipient: 'A channel with no address left is paused.',
  channel_url: 'It is paused until it has a new URL.',
  slack_hook: 'The channels that use it are paused.',
  feed_destination: 'It is paused until an admin turns it on again.',
  invited_member: 'Removing them also ends their keys, invitations and channels.',
  identity_provider: 'Removing it ends single sign-on for every member.',
};

function Group({
  label,
  items,
  choices,
  onChoose,
}: FootprintListProps & { label: string }): ReactNode {
  if (!items.length) return null;
  const choose = (which: FootprintItem[], revoke: boolean): void =>
    onChoose(Object.fromEntries(which.map(({ id }) => [id, revoke ? 'revoke' : 'keep'])));
  const revoked = items.filter(({ id }) => choices[id] === 'revoke').length;
  return (
    <div>
      <Checkbox
        label={label}
        checked={revoked === items.length || (revoked > 0 && 'mixed')}
        onChange={(_event, { checked }) => choose(items, checked === true)}
      />
      <Items aria-label={label}>
        {items.map((item) => (
          <li key={item.id}>
            <Checkbox
              checked={choices[item.id] === 'revoke'}
              onChange={(_event, { checked }) => choose([item], checked === true)}
              label={
                <>
                  {printable(item.description)}{' '}
                  <Caption as="div">
                    In {item.organization_name}
                    {item.organization_deleted && ' (deleted, and can be restored)'}.{' '}
                    {EFFECTS[item.kind]}
                  </Caption>
                </>
              }
            />
          </li>
        ))}
      </Items>
    </div>
  );
}

export function FootprintList({ items, ...control }: FootprintListProps): ReactElement {
  if (!items.length) return <Caption>They leave no key, invitation or channel behind.</Caption>;
  return (
    <Stack $gap="small">
      <Group
        {...control}
        label="Also revoke what would outlast this:"
        items={items.filter((item) => item.revoked_by_default)}
      />
      <Group
        {...control}
        label="Revoke these only if they are theirs:"
        items={items.filter((item) => !item.revoked_by_default)}
      />
    </Stack>
  );
}
