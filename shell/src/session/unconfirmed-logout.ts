/**
 * A logout that the server has not confirmed is repeated until it has, also after a reload. What is
 * kept for that can end the session and nothing else, so the next user of the browser gains nothing.
 */
import { toFailure } from '@redoubt/shared-ui';
import { createAction, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, delay, put, takeLatest, type SagaGenerator } from 'typed-redux-saga';
import { notices } from '../notices/notices-slice';
import type { Services } from '../shell';
import { readJson, writeText } from '../storage';

const ENTRY = 'unconfirmed_logouts';
const FIRST_WAIT_MS = 1500;
const RETRY_MS = 5000;

export const logoutSent = createAction('session/logoutSent');

export const unconfirmedLogout = createSlice({
  name: 'unconfirmedLogout',
  initialState: false,
  reducers: { changed: (_state, { payload }: PayloadAction<boolean>) => payload },
});

const stored = (): string[] => readJson<string[]>(ENTRY) ?? [];

function store(tokens: string[]): void {
  writeText(ENTRY, tokens.length ? JSON.stringify(tokens) : null);
}

function forget(token: string | undefined): void {
  store(stored().filter((each) => each !== token));
}

/** The session's token is read as the request leaves, so leaving need not wait for a server that is away. */
export function sendLogout({ request }: Services, logoutToken: string | undefined): void {
  if (logoutToken) store([...stored(), logoutToken]);
  request({ method: 'POST', path: '/logout', quiet: true }).then(
    () => forget(logoutToken),
    (error: unknown) => toFailure(error).status === 401 && forget(logoutToken),
  );
}

function resend({ request }: Services): Promise<unknown> {
  const signal = AbortSignal.timeout(RETRY_MS);
  return Promise.allSettled(
    stored().map(async (logout_token) => {
      await request({
        method: 'POST',
        path: '/session/end',
        body: { logout_token },
        quiet: true,
        signal,
      });
      forget(logout_token);
    }),
  );
}

export function* logoutSaga(services: Services): SagaGenerator<void> {
  yield* takeLatest(logoutSent, function* () {
    yield* delay(FIRST_WAIT_MS);
    if (!stored().length) return;
    yield* put(unconfirmedLogout.actions.changed(true));
    yield* call(resend, services);
    while (stored().length) {
      yield* delay(RETRY_MS);
      yield* call(resend, services);
    }
    yield* put(unconfirmedLogout.actions.changed(false));
    const message = 'The server has now ended the session that was logged out.';
    yield* put(notices.actions.raised({ kind: 'success', message }));
  });
  if (stored().length) yield* put(logoutSent());
}
