import type { PlannedChange } from '@redoubt/shared-contracts/settings-preview';
import { ConfirmDialog, useAlertOnlyPreview } from '@redoubt/shared-ui/workbench';
import type { ComponentProps, ReactElement } from 'react';

type ConfirmChangeProps = ComponentProps<typeof ConfirmDialog> & { planned?: PlannedChange };

/** A confirmation that also shows which hosts the change takes out of alert-only mode. */
export function ConfirmChange({
  planned,
  onConfirm,
  children,
  ...dialog
}: ConfirmChangeProps): ReactElement {
  const { confirm, notice } = useAlertOnlyPreview(planned ? [planned] : []);
  return (
    <ConfirmDialog {...dialog} onConfirm={() => confirm().then(onConfirm)}>
      {children}
      {notice}
    </ConfirmDialog>
  );
}
