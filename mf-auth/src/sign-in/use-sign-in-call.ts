import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import { toFailure, useHost } from '@redoubt/shared-ui';
import { useDispatch } from 'react-redux';
import { answered, NORMAL_LOGIN, signIn, type Answered } from './sign-in-flow';

type SignInCall = (
  path: string,
  body: object,
  how?: Partial<Omit<Answered, 'answer'>>,
) => Promise<void>;

/** Makes a call that answers as `/login` does, and hands the answer to the sign-in saga. */
export function useSignInCall(): SignInCall {
  const { request, navigate } = useHost();
  const dispatch = useDispatch();
  return async (path, body, how) => {
    try {
      const answer = await request<LoginAnswer>({ method: 'POST', path, body });
      dispatch(answered({ answer, loginType: NORMAL_LOGIN, ...how }));
    } catch (error) {
      if (toFailure(error).code !== 'challenge_expired') throw error;
      dispatch(signIn.actions.abandoned());
      navigate('/login', { replace: true });
    }
  };
}
