import {
  AppLink,
  emailProblem,
  Form,
  PasswordField,
  SubmitButton,
  TextField,
  useForm,
  useHost,
  useSearchParams,
} from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { confirmationProblem, newPasswordProblem, PASSWORD_HINT } from '../password/rules';
import { useSignInCall } from '../sign-in/use-sign-in-call';
import { Step } from '../Step';

function OwnerForm({ token }: { token: string }): ReactElement {
  const call = useSignInCall();
  const form = useForm({
    initial: { first_name: '', last_name: '', email: '', password: '', confirmation: '' },
    validate: ({ first_name, email, password, confirmation }) => ({
      first_name: !first_name.trim() && 'Enter your first name',
      email: emailProblem(email),
      password: newPasswordProblem(password),
      confirmation: confirmationProblem(password, confirmation),
    }),
    onSubmit: ({ confirmation, ...owner }) => call('/setup', { ...owner, token }),
  });
  return (
    <Form form={form}>
      <TextField
        {...form.field('first_name')}
        label="First name"
        autoComplete="given-name"
        autoFocus
      />
      <TextField {...form.field('last_name')} label="Last name" autoComplete="family-name" />
      <TextField {...form.field('email')} label="Email" inputMode="email" autoComplete="username" />
      <PasswordField
        {...form.field('password')}
        label="Password"
        hint={PASSWORD_HINT}
        autoComplete="new-password"
      />
      <PasswordField
        {...form.field('confirmation')}
        label="Confirm password"
        autoComplete="new-password"
      />
      <SubmitButton form={form}>Create the owner</SubmitButton>
    </Form>
  );
}

/** Where the server's one-time link leads. */
export function Setup(): ReactElement {
  const { config } = useHost();
  const token = useSearchParams()[0].get('token');
  if (!config.setup_pending) {
    return (
      <Step
        title="Already set up"
        lead="This console has its owner, so the link has no further use."
      >
        <AppLink to="/login" button="primary">
          Sign in
        </AppLink>
      </Step>
    );
  }
  if (!token)
    return (
      <Step
        title="The link is incomplete"
        lead="Open the whole link that the server printed when it started."
      />
    );
  return (
    <Step
      title="Set up the owner"
      lead="The owner reaches every organization, and invites everyone else."
    >
      <OwnerForm token={token} />
    </Step>
  );
}
