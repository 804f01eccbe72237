/** The releases that the server has now. A tab keeps the releases that it started with until it is reloaded. */
import type { ApiClient } from '@redoubt/shared-contracts/api';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { StagedRelease } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { createSelector, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, put, take, type SagaGenerator } from 'typed-redux-saga';
import { fetchConfig } from '../core/config';
import type { Services } from '../core/services';
import { invalidationsOf } from '../live/invalidations';
import { login } from '../session/login-slice';
import { selectOrganizationId } from '../session/selectors';

export interface ServerReleases {
  /** What everyone gets. Null until it has been fetched again since the tab started. */
  common: Pick<ConsoleConfig, 'console_version' | 'remotes'> | null;
  /** For the user's organizations. */
  staged: StagedRelease[];
}

export const releases = createSlice({
  name: 'releases',
  initialState: (): ServerReleases => ({ common: null, staged: [] }),
  reducers: { fetched: (_state, { payload }: PayloadAction<ServerReleases>) => payload },
  extraReducers: (builder) =>
    builder.addCase(login.actions.loaded, (state, { payload }) => {
      if (payload.stagedReleases) state.staged = payload.stagedReleases;
    }),
});

export function selectReleases(state: { releases: ServerReleases }): ServerReleases {
  return state.releases;
}

/** Everyone's remotes, with what is staged to the organization in their place or beside them. */
export function remotesIn(
  organization: string | null | undefined,
  common: RemoteDescription[],
  staged: StagedRelease[],
): RemoteDescription[] {
  const own = staged
    .filter(({ organization_ids }) => organization && organization_ids.includes(organization))
    .map(({ remote }) => remote);
  return [...new Map([...common, ...own].map((remote) => [remote.name, remote])).values()];
}

/** Null if the server could not say. */
export async function fetchReleases(
  api: ApiClient,
  isSignedIn: boolean,
): Promise<ServerReleases | null> {
  try {
    const [common, staged] = await Promise.all([
      fetchConfig(),
      isSignedIn ? api({ path: '/remotes/staged', quiet: true }) : [],
    ]);
    return { common, staged };
  } catch {
    return null;
  }
}

/** An upgraded server sends no hint, but the tab then has to subscribe again. */
export function* releasesSaga({ api, bus }: Services): SagaGenerator<void> {
  const invalidations = invalidationsOf(bus, 'release');
  while (true) {
    yield* take(invalidations);
    const fetched = yield* call(fetchReleases, api, true);
    if (fetched) yield* put(releases.actions.fetched(fetched));
  }
}

/** What a reload of the page would bring, once the server has been asked again. */
export const selectAfterReload = createSelector(
  [selectReleases, selectOrganizationId],
  ({ common, staged }, organization): ServerReleases['common'] =>
    common && { ...common, remotes: remotesIn(organization, common.remotes, staged) },
);
