/** What cannot wait, and so shows on every screen. A remote's description says where to ask. */
import type { PathAnswering } from '@redoubt/shared-contracts/api';
import type { Banner, ViewDescription } from '@redoubt/shared-contracts/remote';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { all, call, delay, put, race, select, take, type SagaGenerator } from 'typed-redux-saga';
import type { Services } from '../core/services';
import { isEnabledIn, viewsOf } from '../core/views';
import { login } from '../session/login-slice';
import { organizations } from '../session/organizations-slice';
import { selectOrganization } from '../session/selectors';
import { whileInOrganization } from '../session/while-in-organization';
import { invalidationsOf } from './invalidations';

const MIN_REFRESH_INTERVAL_MS = 200;
const RETRY_MS = 5000;
/** For while push is down. */
const POLL_MS = 60_000;

/** By API path. */
type Banners = Record<string, Banner>;

export const banners = createSlice({
  name: 'banners',
  initialState: (): Banners => ({}),
  reducers: {
    fetched(state, { payload }: PayloadAction<{ path: string; banner: Banner }>) {
      state[payload.path] = payload.banner;
    },
  },
  extraReducers: (builder) =>
    builder
      .addCase(organizations.actions.entered, () => ({}))
      .addCase(login.actions.signedOut, () => ({})),
});

export function selectBanners(state: { banners: Banners }): Banners {
  return state.banners;
}

/** After a failure, what was shown stays. */
function* keepBannerCurrent(
  { bus, api }: Services,
  organization: string,
  { path, refresh_on }: NonNullable<ViewDescription['banner']>,
): SagaGenerator<void> {
  // The path comes from a remote's description at run time, which promises that it gives a banner.
  const bannerPath = path as PathAnswering<Banner>;
  const changes = invalidationsOf(bus, refresh_on);
  try {
    while (true) {
      const banner = yield* call(() =>
        api({ path: bannerPath, organization, quiet: true }).catch(() => null),
      );
      if (banner) yield* put(banners.actions.fetched({ path, banner }));
      yield* delay(MIN_REFRESH_INTERVAL_MS);
      yield* race([take(changes), delay(banner ? POLL_MS : RETRY_MS)]);
    }
  } finally {
    changes.close();
  }
}

export function* bannersSaga(services: Services): SagaGenerator<void> {
  yield* whileInOrganization(function* (organization) {
    const current = yield* select(selectOrganization);
    const wanted = viewsOf({ remotes: services.remotes() })
      .filter((view) => isEnabledIn(current, view))
      .flatMap(({ banner }) => banner ?? []);
    yield* all(wanted.map((banner) => call(keepBannerCurrent, services, organization, banner)));
  });
}
