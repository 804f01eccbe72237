import { emailProblem, TextField, type FieldControl, type FormErrors } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import {
  NewPasswordFields,
  NO_PASSWORD,
  validateNewPassword,
  type NewPassword,
} from '../password/NewPasswordFields';

export interface NewAccount extends NewPassword {
  first_name: string;
  last_name: string;
  email: string;
}

export const NO_ACCOUNT: NewAccount = { first_name: '', last_name: '', email: '', ...NO_PASSWORD };

export function validateNewAccount(account: NewAccount): FormErrors<NewAccount> {
  return {
    first_name: !account.first_name.trim() && 'Enter your first name',
    email: emailProblem(account.email),
    ...validateNewPassword(account),
  };
}

interface NewAccountFieldsProps {
  field: (name: keyof NewAccount) => FieldControl<string>;
  /** The address is given, as by an invitation. */
  fixedEmail?: boolean;
}

export function NewAccountFields({ field, fixedEmail }: NewAccountFieldsProps): ReactElement {
  return (
    <>
      <TextField {...field('first_name')} label="First name" autoComplete="given-name" autoFocus />
      <TextField {...field('last_name')} label="Last name" autoComplete="family-name" />
      <TextField
        {...field('email')}
        label="Email"
        inputMode="email"
        autoComplete="username"
        readOnly={fixedEmail}
      />
      <NewPasswordFields field={field} />
    </>
  );
}
