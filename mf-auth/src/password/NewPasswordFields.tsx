import { PasswordField, type FieldControl, type FormErrors } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { confirmationProblem, newPasswordProblem, PASSWORD_HINT } from './rules';

export interface NewPassword {
  password: string;
  confirmation: string;
}

export const NO_PASSWORD: NewPassword = { password: '', confirmation: '' };

export function validateNewPassword({
  password,
  confirmation,
}: NewPassword): FormErrors<NewPassword> {
  return {
    password: newPasswordProblem(password),
    confirmation: confirmationProblem(password, confirmation),
  };
}

export function NewPasswordFields({
  field,
}: {
  field: (name: keyof NewPassword) => FieldControl<string>;
}): ReactElement {
  return (
    <>
      <PasswordField
        {...field('password')}
        label="Password"
        hint={PASSWORD_HINT}
        autoComplete="new-password"
      />
      <PasswordField
        {...field('confirmation')}
        label="Confirm password"
        autoComplete="new-password"
      />
    </>
  );
}
