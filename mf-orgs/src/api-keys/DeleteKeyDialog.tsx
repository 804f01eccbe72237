import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { useOrganization } from '@redoubt/shared-ui';
import { CheckboxField, ConfirmDialog, plural } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';

interface DeleteKeyDialogProps {
  apiKey: ApiKey;
  onConfirm: (revokesFootprint: boolean) => void;
  onClose: () => void;
}

export function DeleteKeyDialog({
  apiKey: { label, children, scopes },
  onConfirm,
  onClose,
}: DeleteKeyDialogProps): ReactElement {
  const { name } = useOrganization();
  const [revokesFootprint, setRevokesFootprint] = useState(false);
  return (
    <ConfirmDialog
      title={`Delete ${label}?`}
      confirmLabel="Delete"
      onConfirm={() => onConfirm(revokesFootprint)}
      onClose={onClose}
    >
      <p>
        This key of {name} stops working at once
        {children.length > 0 &&
          `, with the ${plural(children.length, 'enrolment key')} made from it`}
        .{' '}
        {scopes.includes('publish')
          ? 'What it has published stays in use. Check that under Releases.'
          : 'Agents that have enrolled keep working.'}
      </p>
      {scopes.includes('manage') && (
        <CheckboxField
          name="revoke_footprint"
          label="Also end the keys, open invitations and channel destinations that it set up"
          hint="Choose this if the key has leaked. Customers, members and policies stay either way, so check the audit trail too."
          value={revokesFootprint}
          error={undefined}
          onChange={setRevokesFootprint}
          onBlur={() => undefined}
        />
      )}
    </ConfirmDialog>
  );
}
