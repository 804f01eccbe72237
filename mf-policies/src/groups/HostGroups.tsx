import { GroupRegular } from '@fluentui/react-icons/svg/group';
import type { HostGroup } from '@redoubt/shared-contracts/host-groups';
import { AppLink, Clipped, EmptyState, useOrganization } from '@redoubt/shared-ui';
import { formatCount, plural, Time, type Column } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { OrderedList } from '../editing/OrderedList';
import { RowName } from '../editing/sharing';
import { GroupDialog } from './GroupDialog';
import { membershipInWords } from './wording';

const COLUMNS: Column<HostGroup>[] = [
  { id: 'priority', header: 'Order', width: 72, optional: 2, cell: ({ priority }) => priority },
  {
    id: 'name',
    header: 'Name',
    width: 120,
    grow: true,
    cell: (row) => <RowName {...row} />,
  },
  {
    id: 'membership',
    header: 'Chosen by',
    width: 280,
    grow: true,
    optional: 1,
    cell: (group) => <Clipped title={membershipInWords(group)}>{membershipInWords(group)}</Clipped>,
  },
  {
    id: 'members',
    header: 'Hosts',
    width: 70,
    align: 'end',
    cell: ({ members }) => formatCount(members),
  },
  {
    id: 'settings',
    header: 'Settings',
    width: 110,
    cell: ({ entity_id, own_settings }) => (
      <AppLink to={`/settings-policy?hostgroup_id=${entity_id}`}>
        {own_settings.length ? `${own_settings.length} of its own` : 'All inherited'}
      </AppLink>
    ),
  },
  {
    id: 'updated_at',
    header: 'Edited',
    width: 130,
    optional: 3,
    cell: ({ updated_at }) => <Time value={updated_at} />,
  },
];

const empty = (
  <EmptyState icon={<GroupRegular />} title="No host groups yet">
    A group gives some hosts settings and script rules of their own. Where two groups have a value
    for one setting, the first in this list wins.
  </EmptyState>
);

export function HostGroups(): ReactElement {
  const { name } = useOrganization();
  return (
    <OrderedList
      path="/hostgroup"
      label="Host groups"
      columns={COLUMNS}
      searchIn={(group) => [group.name, membershipInWords(group)]}
      empty={empty}
      addLabel="New group"
      Editor={GroupDialog}
      consequence={({ members, shared }) =>
        `The settings of this group will no longer hold for ${plural(members, 'host')} of ${name}${shared ? ' and its customers' : ''}.`
      }
    />
  );
}
