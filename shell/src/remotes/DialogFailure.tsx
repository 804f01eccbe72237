import { Button } from '@redoubt/shared-ui';
import { Dialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { PartFailure } from './PartOutlet';
import { ViewFailure } from './RemoteOutlet';

interface DialogFailureProps extends PartFailure {
  dialogTitle: string;
  onClose: () => void;
}

/** Stands in for a part that would have brought its own dialog. */
export function DialogFailure({
  dialogTitle,
  onClose,
  ...failure
}: DialogFailureProps): ReactElement {
  return (
    <Dialog
      title={dialogTitle}
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <ViewFailure {...failure} />
    </Dialog>
  );
}
