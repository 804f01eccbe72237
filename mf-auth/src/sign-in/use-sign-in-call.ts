import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import type { LoginType } from '@redoubt/shared-contracts/host';
import { useHost } from '@redoubt/shared-ui';
import { useCallback } from 'react';
import { useDispatch } from 'react-redux';
import { answered, WITH_PASSWORD } from './sign-in-flow';

type SignInCall = (path: string, body: object, loginType?: LoginType) => Promise<void>;

/** Makes a call that answers as `/login` does, and hands the answer to the sign-in saga. */
export function useSignInCall(): SignInCall {
  const { request } = useHost();
  const dispatch = useDispatch();
  return useCallback(
    async (path, body, loginType = WITH_PASSWORD) => {
      const answer = await request<LoginAnswer>({ method: 'POST', path, body });
      dispatch(answered({ answer, loginType }));
    },
    [request, dispatch],
  );
}
