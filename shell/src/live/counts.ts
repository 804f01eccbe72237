/** The figures beside the sidebar's items. */
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { MenuItem } from '@redoubt/shared-contracts/remote';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { buffers, eventChannel } from 'redux-saga';
import { all, call, delay, put, take, type SagaGenerator } from 'typed-redux-saga';
import { viewsOf } from '../routing/access';
import { login } from '../session/login-slice';
import { organizations } from '../session/organizations-slice';
import { whileAtWork } from '../session/while-at-work';
import type { Services } from '../shell';

const REFRESH_AT_MOST_EVERY_MS = 500;

/** By API path. Null is a count that could not be fetched. */
type Counts = Record<string, number | null>;

export const counts = createSlice({
  name: 'counts',
  initialState: (): Counts => ({}),
  reducers: {
    fetched(state, { payload }: PayloadAction<{ path: string; total: number | null }>) {
      state[payload.path] = payload.total;
    },
  },
  extraReducers: (builder) =>
    builder
      .addCase(organizations.actions.entered, () => ({}))
      .addCase(login.actions.signedOut, () => ({})),
});

function* keepCounting(
  { bus, request }: Services,
  organization: string,
  { path, refresh_on }: NonNullable<MenuItem['count']>,
): SagaGenerator<void> {
  const changes = eventChannel<true>((emit) => {
    const endings = [
      bus.subscribe('live.subscribed', () => emit(true)),
      bus.subscribe('entities.changed', ({ kind }) => kind === refresh_on && emit(true)),
    ];
    return () => endings.forEach((end) => end());
  }, buffers.sliding(1));
  try {
    while (true) {
      const answer = yield* call(() =>
        request<Total>({ path, organization, quiet: true }).catch(() => null),
      );
      yield* put(counts.actions.fetched({ path, total: answer?.total ?? null }));
      yield* delay(REFRESH_AT_MOST_EVERY_MS);
      yield* take(changes);
    }
  } finally {
    changes.close();
  }
}

export function* countsSaga(services: Services): SagaGenerator<void> {
  const wanted = viewsOf(services.config).flatMap(({ menu }) => menu?.count ?? []);
  yield* whileAtWork(function* (organization) {
    yield* all(wanted.map((count) => call(keepCounting, services, organization, count)));
  });
}
