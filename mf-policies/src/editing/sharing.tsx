import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import { ShareRegular } from '@fluentui/react-icons/svg/share';
import { useOrganization } from '@redoubt/shared-ui';
import { Status, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface Shareable {
  organization_id: string;
  shared: boolean;
}

interface Sharing {
  /** Only a provider can share a group or a rule. */
  canShare: boolean;
  /** It is the provider's, and cannot be changed here. */
  isInherited: (row: Shareable) => boolean;
}

export function useSharing(): Sharing {
  const { organization_type, managed_by } = useOrganization();
  return {
    canShare: organization_type === 'mssp',
    isInherited: ({ organization_id }) => organization_id === managed_by,
  };
}

/** A narrow screen has no room for the column below, so the name has a mark too. */
export function RowName({ name, shared }: Shareable & { name: string }): ReactElement {
  return (
    <strong title={name}>
      {shared && (
        <>
          <ShareRegular title="Shared" style={{ verticalAlign: '-2px' }} />{' '}
        </>
      )}
      {name}
    </strong>
  );
}

/** Says which rows a provider shares, to it and to its customers. */
export function useSharingColumn(): Column<Shareable> {
  const { managed_by_name } = useOrganization();
  return {
    id: 'shared',
    header: managed_by_name ? 'Shared by' : 'Shared with',
    width: 148,
    optional: 1,
    cell: ({ shared }) =>
      shared &&
      (managed_by_name ? (
        <Status
          tone="neutral"
          icon={<LockClosedRegular />}
          title={`Only ${managed_by_name} can change it.`}
        >
          {managed_by_name}
        </Status>
      ) : (
        'All customers'
      )),
  };
}
