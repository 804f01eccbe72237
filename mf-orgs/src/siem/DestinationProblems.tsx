import type { FeedDestination } from '@redoubt/shared-contracts/feed-destinations';
import { Callout } from '@redoubt/shared-ui';
import { plural, printable, Time } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { lagInWords } from './destination-columns';

/** In full, since a cell of the table has no room for a cause. */
export function DestinationProblems({ destination }: { destination: FeedDestination }): ReactNode {
  const { label, enabled, last_error, lost_count, last_lost_at, refused_count, last_refusal } =
    destination;
  return (
    <>
      {enabled && last_error && (
        <Callout intent="warning">
          {label} is failing, and is retried: {printable(last_error)}. Waiting:{' '}
          {lagInWords(destination).toLowerCase()}.
        </Callout>
      )}
      {last_lost_at && (
        <Callout intent="warning">
          {label} fell behind retention, which removed {plural(lost_count, 'event')} before
          delivery, most recently <Time value={last_lost_at} />.
        </Callout>
      )}
      {last_refusal && (
        <Callout intent="warning">
          {label} refused {plural(refused_count, 'event')}, and was sent a notice in place of each.
          The latest was {printable(last_refusal)}.
        </Callout>
      )}
    </>
  );
}
