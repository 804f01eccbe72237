import type { ReactElement } from 'react';
import { ActionButton } from '../ActionButton';
import { useSignInCall } from '../sign-in/use-sign-in-call';
import { Step } from '../Step';
import { ChoosePassword } from './ChoosePassword';
import { DeadLink, DiscardedPassword, linkPath, LiveLink, SwitchWarning, useLink } from './link';
import { MailMe } from './MailMe';

export function SessionLogin(): ReactElement {
  const call = useSignInCall();
  if (!useLink()) {
    return (
      <MailMe
        title="Sign in by link"
        lead="You get a link that signs you in once, without a password."
        path="/session/link"
        from="sign-in-link"
      />
    );
  }
  return (
    <LiveLink kind="session_login" dead={<DeadLink renewAt="/session/login" />}>
      {(link, { email, discards_password }) => {
        const path = linkPath('/session/login', link);
        return discards_password ? (
          <ChoosePassword email={email} onChosen={(password) => call(path, { password })}>
            <SwitchWarning email={email} />
            <DiscardedPassword />
          </ChoosePassword>
        ) : (
          <Step title="Sign in by link" lead={`This link signs in ${email}.`}>
            <SwitchWarning email={email} />
            <ActionButton action={() => call(path, {})}>Continue</ActionButton>
          </Step>
        );
      }}
    </LiveLink>
  );
}
