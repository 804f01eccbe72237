import type { Member } from '@redoubt/shared-contracts/members';
import { Callout } from '@redoubt/shared-ui';
import { plural, printable } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { stateOf } from './user-columns';

const MAX_LISTED = 3;

/** Says why, which a row has no room for. */
export function UndeliveredInvitations({
  members = [],
}: {
  members?: readonly Member[];
}): ReactNode {
  const failed = members.filter((member) => stateOf(member) === 'not_sent');
  if (!failed.length) return null;
  return (
    <Callout intent="warning" title={`${plural(failed.length, 'invitation')} could not be mailed.`}>
      Check the address, then resend or remove it.
      {failed.slice(0, MAX_LISTED).map(({ entity_id, email, mail }) => (
        <div key={entity_id}>
          {email}: {printable(mail?.error ?? 'It was never sent')}
        </div>
      ))}
    </Callout>
  );
}
