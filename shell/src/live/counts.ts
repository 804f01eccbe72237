/** The counts beside the sidebar's items. */
import type { PathAnswering } from '@redoubt/shared-contracts/api';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type { MenuItem } from '@redoubt/shared-contracts/remote';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { all, call, delay, put, select, take, type SagaGenerator } from 'typed-redux-saga';
import type { Services } from '../core/services';
import { isEnabledIn, viewsOf } from '../core/views';
import { login } from '../session/login-slice';
import { organizations } from '../session/organizations-slice';
import { selectOrganization } from '../session/selectors';
import { whileInOrganization } from '../session/while-in-organization';
import { invalidationsOf } from './invalidations';

const MIN_REFRESH_INTERVAL_MS = 500;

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

export function selectCounts(state: { counts: Counts }): Counts {
  return state.counts;
}

function* keepCountCurrent(
  { bus, api }: Services,
  organization: string,
  { path, refresh_on }: NonNullable<MenuItem['count']>,
): SagaGenerator<void> {
  // The path comes from a remote's description at run time, which promises that it gives a total.
  const countPath = path as PathAnswering<Total>;
  const changes = invalidationsOf(bus, refresh_on);
  try {
    while (true) {
      const answer = yield* call(() =>
        api({ path: countPath, organization, quiet: true }).catch(() => null),
      );
      yield* put(counts.actions.fetched({ path, total: answer?.total ?? null }));
      yield* delay(MIN_REFRESH_INTERVAL_MS);
      yield* take(changes);
    }
  } finally {
    changes.close();
  }
}

export function* countsSaga(services: Services): SagaGenerator<void> {
  yield* whileInOrganization(function* (organization) {
    const current = yield* select(selectOrganization);
    const wanted = viewsOf({ remotes: services.remotes() })
      .filter((view) => isEnabledIn(current, view))
      .flatMap(({ menu }) => menu?.count ?? []);
    yield* all(wanted.map((count) => call(keepCountCurrent, services, organization, count)));
  });
}
