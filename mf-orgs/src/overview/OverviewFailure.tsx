import { Button, Callout, toFailure } from '@redoubt/shared-ui';
import { retryOf, type Read } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

/** Old figures, or none, must not pass for a quiet day. */
export function OverviewFailure({ source }: { source: Read<unknown> }): ReactNode {
  if (!source.error) return null;
  return (
    <Callout
      intent="warning"
      title={source.data ? 'The overview may be out of date' : 'The overview could not be loaded'}
      actions={<Button onClick={retryOf(source)}>Retry</Button>}
    >
      {toFailure(source.error).message}
    </Callout>
  );
}
