import { ArrowSyncRegular } from '@fluentui/react-icons/svg/arrow-sync';
import { CheckmarkCircleRegular } from '@fluentui/react-icons/svg/checkmark-circle';
import { PauseCircleRegular } from '@fluentui/react-icons/svg/pause-circle';
import { WarningRegular } from '@fluentui/react-icons/svg/warning';
import type { FeedDestination } from '@redoubt/shared-contracts/feed-destinations';
import { FEED_LIMITS } from '@redoubt/shared-contracts/limits';
import { Muted } from '@redoubt/shared-ui';
import {
  formatDuration,
  plural,
  Status,
  Time,
  type Column,
  type Tone,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { KINDS } from './destination-values';

function stateOf({ enabled, last_error, lag }: FeedDestination): [string, Tone, ReactElement] {
  if (!enabled) return ['Paused', 'neutral', <PauseCircleRegular key="icon" />];
  if (last_error) return ['Failing', 'warning', <WarningRegular key="icon" />];
  if (lag.events_behind > 0) return ['Sending', 'neutral', <ArrowSyncRegular key="icon" />];
  return ['Up to date', 'good', <CheckmarkCircleRegular key="icon" />];
}

/** "12 events, for 5 min". */
export function lagInWords({
  lag: { events_behind, oldest_age_seconds },
}: FeedDestination): string {
  if (oldest_age_seconds === null) return 'No events';
  const more = events_behind >= FEED_LIMITS.countedLag ? 'At least ' : '';
  return `${more}${plural(events_behind, 'event')}, for ${formatDuration(oldest_age_seconds * 1000)}`;
}

export const DESTINATION_COLUMNS: Column<FeedDestination>[] = [
  {
    id: 'label',
    header: 'Name',
    width: 100,
    grow: true,
    cell: ({ label }) => <strong>{label}</strong>,
  },
  { id: 'kind', header: 'Kind', width: 130, optional: 4, cell: ({ kind }) => KINDS[kind] },
  {
    id: 'address',
    header: 'To',
    width: 240,
    grow: true,
    optional: 2,
    cell: ({ address, all_customers }) => (
      <span title={address}>
        {address} {all_customers && <Muted>for all customers</Muted>}
      </span>
    ),
  },
  {
    id: 'state',
    header: 'State',
    width: 115,
    cell(destination) {
      const [word, tone, icon] = stateOf(destination);
      return (
        <Status tone={tone} icon={icon}>
          {word}
        </Status>
      );
    },
  },
  { id: 'lag', header: 'Waiting', width: 220, optional: 1, cell: lagInWords },
  {
    id: 'delivered',
    header: 'Last delivery',
    width: 130,
    optional: 3,
    cell: ({ last_delivered_at }) =>
      last_delivered_at ? <Time value={last_delivered_at} /> : <Muted>Never</Muted>,
  },
];
