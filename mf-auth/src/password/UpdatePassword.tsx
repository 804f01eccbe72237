import type { ViewProps } from '@redoubt/shared-contracts/host';
import { Muted, PasswordField, useForm, useHost, useSession } from '@redoubt/shared-ui';
import { FormDialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { AccountHint } from './AccountHint';
import { PASSWORD_HINT, validatePasswordChange } from './rules';

export function UpdatePassword({ onClose }: ViewProps): ReactElement {
  const { request, notify } = useHost();
  const { user } = useSession();
  const form = useForm({
    initial: { current_password: '', new_password: '', confirmation: '' },
    validate: validatePasswordChange,
    async onSubmit({ confirmation, ...body }) {
      await request({ method: 'PUT', path: '/update_password', body });
      notify({ kind: 'success', message: 'Your password has been updated.' });
      onClose();
    },
  });
  return (
    <FormDialog title="Update Password" form={form} submitLabel="Save" onClose={onClose}>
      <Muted>You stay signed in here. Every other session ends.</Muted>
      <AccountHint email={user.email} />
      <PasswordField
        {...form.field('current_password')}
        label="Current password"
        autoComplete="current-password"
      />
      <PasswordField
        {...form.field('new_password')}
        label="New password"
        hint={PASSWORD_HINT}
        autoComplete="new-password"
      />
      <PasswordField
        {...form.field('confirmation')}
        label="Confirm new password"
        autoComplete="new-password"
      />
    </FormDialog>
  );
}
