import { Form, SubmitButton, useForm, useHost } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { AccountHint } from '../password/AccountHint';
import { NewPasswordFields, NO_PASSWORD, validateNewPassword } from '../password/NewPasswordFields';
import { useSignInCall } from '../sign-in/use-sign-in-call';
import { Step } from '../Step';
import { DeadLink, linkPath, LiveLink, useLink } from './link';
import { MailMe } from './MailMe';

const dead = <DeadLink renewAt="/reset-password" />;

function ChoosePassword({
  email,
  onChosen,
}: {
  email: string;
  onChosen: (password: string) => Promise<void>;
}): ReactElement {
  const form = useForm({
    initial: NO_PASSWORD,
    validate: validateNewPassword,
    onSubmit: ({ password }) => onChosen(password),
  });
  return (
    <Step
      title="Choose a password"
      lead={`It is for ${email}. Every session of that account ends.`}
    >
      <Form form={form}>
        <AccountHint email={email} />
        <NewPasswordFields field={form.field} />
        <SubmitButton form={form}>Set the password</SubmitButton>
      </Form>
    </Step>
  );
}

/** Without a link, asks for one. With one, sets the password and leads to sign-in. */
export function ResetPassword(): ReactElement {
  const { request, notify, navigate } = useHost();
  if (!useLink()) {
    return (
      <MailMe
        title="Reset your password"
        lead="You get a link with which to choose a new one."
        path="/reset_password"
        from="forgot-password"
      />
    );
  }

  async function reset(path: string, password: string): Promise<void> {
    await request({ method: 'POST', path, body: { password } });
    notify({ kind: 'success', message: 'Your password is set. Sign in with it.' });
    navigate('/login', { replace: true });
  }

  return (
    <LiveLink kind="reset" dead={dead}>
      {(link, email) => (
        <ChoosePassword
          email={email}
          onChosen={(password) => reset(linkPath('/reset_password', link), password)}
        />
      )}
    </LiveLink>
  );
}

/** Sets the password and signs in, in one step. */
export function SessionReset(): ReactElement {
  const call = useSignInCall();
  return (
    <LiveLink kind="session_reset" dead={dead}>
      {(link, email) => (
        <ChoosePassword
          email={email}
          onChosen={(password) => call(linkPath('/session/reset_password', link), { password })}
        />
      )}
    </LiveLink>
  );
}
