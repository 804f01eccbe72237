import type { ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { CredentialsStep } from './CredentialsStep';
import { ChallengeStep } from './ChallengeStep';
import { signIn } from './sign-in-flow';

export function SignIn(): ReactElement {
  const { challenge } = useSelector(signIn.selectSlice);
  return challenge ? <ChallengeStep challenge={challenge} /> : <CredentialsStep />;
}
