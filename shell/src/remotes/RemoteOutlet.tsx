import { Button, FailedState } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { PageTitle } from '../appearance/PageTitle';
import { LoadingSpinner } from '../core/LoadingSpinner';
import type { View } from '../core/views';
import { PartOutlet, type PartFailure } from './PartOutlet';

export function ViewFailure(failure: PartFailure): ReactElement {
  return (
    <FailedState
      {...failure}
      actions={<Button onClick={() => window.location.reload()}>Reload the page</Button>}
    />
  );
}

/** Only a dialog has anything to close. */
const SCREEN_PROPS = { onClose: (): void => undefined };

/** Shows one screen of a remote. */
export function RemoteOutlet({ view }: { view: View }): ReactElement {
  return (
    <>
      <PageTitle title={view.title} />
      <PartOutlet
        part={view}
        props={SCREEN_PROPS}
        loading={<LoadingSpinner />}
        failed={(failure) => <ViewFailure {...failure} />}
      />
    </>
  );
}
