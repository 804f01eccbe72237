import { useSession } from '@redoubt/shared-ui';
import { Page } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { LinkedAccounts } from './LinkedAccounts';
import { Name } from './Name';
import { Picture } from './Picture';
import { Sessions } from './Sessions';

export function Account(): ReactElement {
  const { user } = useSession();
  return (
    <Page
      title="Sign-in and sessions"
      description={`Your name and picture, the ways in to ${user.email}, and where it is signed in.`}
    >
      <Name />
      <Picture />
      <LinkedAccounts />
      <Sessions />
    </Page>
  );
}
