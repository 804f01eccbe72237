import type { LoginAnswer } from '@redoubt/shared-contracts/auth';
import type { Host, LoginType } from '@redoubt/shared-contracts/host';
import { createAction, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, put, takeLatest, type SagaGenerator } from 'typed-redux-saga';

export const WITH_PASSWORD: LoginType = { type: 'normal', provider: 'signup' };

export interface Challenge {
  token: string;
  /** How the first factor was given. */
  loginType: LoginType;
}

interface SignInState {
  challenge: Challenge | null;
}

/** Any of the calls that answer as `/login` does has answered. */
export const answered = createAction<{ answer: LoginAnswer; loginType: LoginType }>(
  'signIn/answered',
);

export const signIn = createSlice({
  name: 'signIn',
  initialState: (): SignInState => ({ challenge: null }),
  reducers: {
    challenged: (_state, { payload }: PayloadAction<Challenge>) => ({ challenge: payload }),
    abandoned: () => ({ challenge: null }),
  },
});

/** Decides what follows an answer: the MFA challenge, or the session. */
export function* signInSaga(host: Host): SagaGenerator<void> {
  yield* takeLatest(answered, function* ({ payload: { answer, loginType } }) {
    const token = answer.auth.mfa_token;
    if (token) yield* put(signIn.actions.challenged({ token, loginType }));
    else yield* call(host.session.begin, answer.user, loginType);
  });
}
