import { DesktopRegular } from '@fluentui/react-icons/svg/desktop';
import type { RolloutPreview } from '@redoubt/shared-contracts/rollouts';
import { InlinePager, useColumns, type ListColumn } from '@redoubt/shared-screens/data';
import { EmptyState } from '@redoubt/shared-ui';
import { DataTable, formatCount, Tab, TabList, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import * as column from './host-columns';

export interface Listing {
  show: 'included' | 'left_out';
  page: number;
  per_page: number;
}

const COLUMNS: Record<Listing['show'], ListColumn<column.Host>[]> = {
  included: [column.host, column.customer, column.stage, column.version, column.reason],
  left_out: [column.host, column.customer, column.version, column.reason],
};

interface PreviewHostsProps {
  preview: Read<RolloutPreview>;
  listing: Listing;
  onChange: (listing: Listing) => void;
}

export function PreviewHosts({ preview, listing, onChange }: PreviewHostsProps): ReactElement {
  const { included = 0, left_out = [], hosts } = preview.data ?? {};
  const totals = { included, left_out: left_out.reduce((sum, each) => sum + each.hosts, 0) };
  return (
    <>
      <TabList
        size="small"
        aria-label="Hosts to list"
        selectedValue={listing.show}
        onTabSelect={(_event, { value }) =>
          onChange({ ...listing, show: value as Listing['show'], page: 1 })
        }
      >
        <Tab value="included">Included ({formatCount(totals.included)})</Tab>
        <Tab value="left_out">Left out ({formatCount(totals.left_out)})</Tab>
      </TabList>
      <DataTable
        label="Hosts"
        columns={useColumns(COLUMNS[listing.show])}
        rows={hosts}
        source={preview}
        empty={<EmptyState icon={<DesktopRegular />} title="No hosts" />}
      />
      <InlinePager
        itemsLabel="Hosts"
        labels={['Previous', 'Next']}
        page={listing.page}
        perPage={listing.per_page}
        total={totals[listing.show]}
        onChange={(page) => onChange({ ...listing, page })}
      />
    </>
  );
}
