import { REMOTE_FAILURE_LIMITS } from '@redoubt/shared-contracts/limits';
import type { RemoteFailure } from '@redoubt/shared-contracts/releases';
import { Button, Callout, Caption, Muted, Stack, toFailure } from '@redoubt/shared-ui';
import { Mono, plural, Time, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { namesOf, type ReleaseRow } from './release-rows';

/** A failure's hint goes only to tabs in the superadmin organization. */
export const FOLLOW_FAILURES = { everyMs: 15_000 };

const REASONS: Record<RemoteFailure['reason'], string> = {
  download: 'its files could not be downloaded',
  slow: 'it took too long',
  incompatible: 'it does not fit the shell',
  error: 'its code threw an error',
};

function Failure({ failure }: { failure: RemoteFailure }): ReactElement {
  const { part, stage, reason, location, count, organizations, last_at } = failure;
  const isCapped = organizations.length >= REMOTE_FAILURE_LIMITS.organizations;
  return (
    <Stack as="li" $gap="none">
      <span>
        <strong>{part ?? 'A part'}</strong> failed to {stage} {plural(count, 'time')}:{' '}
        {REASONS[reason]}.
      </span>
      {location && <Mono>{location}</Mono>}
      <Caption>
        Last reported <Time value={last_at} />
        {organizations.length > 0 && `. Seen in ${namesOf(organizations)}`}
        {isCapped && ', at least'}
      </Caption>
    </Stack>
  );
}

export function Failures({ row: { name, version } }: { row: ReleaseRow }): ReactElement {
  const call = { path: '/remotes/failures', query: { name, version }, quiet: true } as const;
  const { data, error, refetch } = useRead(call, ['release'], FOLLOW_FAILURES);
  if (error) {
    return (
      <Callout intent="error">
        The failures could not be read. {toFailure(error).message}{' '}
        <Button size="small" onClick={() => void refetch()}>
          Retry
        </Button>
      </Callout>
    );
  }
  if (!data) return <Muted>Loading…</Muted>;
  if (data.length === 0) {
    return (
      <Muted>
        None in the last {REMOTE_FAILURE_LIMITS.days} days. Only the tabs of signed-in users report.
      </Muted>
    );
  }
  return (
    <Stack as="ul" style={{ margin: 0, padding: 0 }}>
      {data.map((failure) => (
        <Failure
          key={[failure.part, failure.stage, failure.reason, failure.location].join()}
          failure={failure}
        />
      ))}
    </Stack>
  );
}
