import {
  Callout,
  emailProblem,
  Form,
  PasswordField,
  SubmitButton,
  TextField,
  useForm,
  useHost,
} from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { Step } from '../Step';
import { useSignInCall } from './use-sign-in-call';

export function CredentialsStep(): ReactElement {
  const { config } = useHost();
  const call = useSignInCall();
  const form = useForm({
    initial: { email: '', password: '' },
    validate: ({ email, password }) => ({
      email: emailProblem(email),
      password: !password && 'Enter your password',
    }),
    onSubmit: (credentials) => call('/login', { credentials }),
  });
  return (
    <Step title="Sign in">
      {config.setup_pending && (
        <Callout title="This console has no owner yet.">
          Open the one-time link that the server printed when it started.
        </Callout>
      )}
      <Form form={form}>
        <TextField
          {...form.field('email')}
          label="Email"
          inputMode="email"
          autoComplete="username"
          autoFocus
        />
        <PasswordField
          {...form.field('password')}
          label="Password"
          autoComplete="current-password"
        />
        <SubmitButton form={form}>Sign in</SubmitButton>
      </Form>
    </Step>
  );
}
