import { useHost } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { useSignInCall } from '../sign-in/use-sign-in-call';
import { ChoosePassword } from './ChoosePassword';
import { DeadLink, linkPath, LiveLink, SwitchWarning, useLink } from './link';
import { MailMe } from './MailMe';

const dead = <DeadLink renewAt="/reset-password" />;

/** Without a link, asks for one. With one, sets the password and leads to sign-in. */
export function ResetPassword(): ReactElement {
  const { request, session, notify, navigate } = useHost();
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

  async function reset(path: string, email: string, password: string): Promise<void> {
    const signedInAs = session.current()?.user.email;
    await request({ method: 'POST', path, body: { password } });
    // The server has just ended this session too.
    if (signedInAs === email) session.end();
    notify({
      kind: 'success',
      message:
        signedInAs && signedInAs !== email
          ? `The password of ${email} is set. This browser is still signed in as ${signedInAs}.`
          : 'Your password is set. Sign in with it.',
    });
    navigate('/login', { replace: true });
  }

  return (
    <LiveLink kind="reset" dead={dead}>
      {(link, { email }) => (
        <ChoosePassword
          email={email}
          onChosen={(password) => reset(linkPath('/reset_password', link), email, password)}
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
      {(link, { email }) => (
        <ChoosePassword
          email={email}
          onChosen={(password) => call(linkPath('/session/reset_password', link), { password })}
        >
          <SwitchWarning email={email} />
        </ChoosePassword>
      )}
    </LiveLink>
  );
}
