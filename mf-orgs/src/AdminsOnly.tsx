import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import { EmptyState, useOrganization } from '@redoubt/shared-ui';
import { Page } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

/** Says who can use a screen, in place of a list that the server would refuse. */
export function AdminsOnly({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { role, name } = useOrganization();
  if (role === 'admin') return children;
  return (
    <Page title={title}>
      <EmptyState icon={<LockClosedRegular />} title="This screen is for admins">
        Your role in {name} is {role}. One of its admins can change that.
      </EmptyState>
    </Page>
  );
}
