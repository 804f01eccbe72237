import type { RemoteView } from '@redoubt/shared-ui';
import type { ComponentType, ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { ChallengeStep } from './ChallengeStep';
import { selectSignIn } from './sign-in-flow';

/** Every way to a session may meet the MFA challenge, which then takes the view's place. */
export function withChallenge(FirstFactor: ComponentType): RemoteView {
  return function SignInView(): ReactElement {
    const { challenge } = useSelector(selectSignIn);
    return challenge ? <ChallengeStep challenge={challenge} /> : <FirstFactor />;
  };
}
