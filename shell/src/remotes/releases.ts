/** The releases that the server has now. A tab keeps the releases that it started with until it is reloaded. */
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { createSelector, createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { all, call, put, take, type SagaGenerator } from 'typed-redux-saga';
import { fetchConfig } from '../core/fetch-config';
import type { Services } from '../core/services';
import { invalidationsOf } from '../live/invalidations';
import { selectOrganizationId } from '../session/selectors';
import { loadStagedReleases, remotesIn, selectStagedReleases } from '../session/staged-releases';

export type ServerReleases = Pick<ConsoleConfig, 'console_version' | 'remotes'>;

export const releases = createSlice({
  name: 'releases',
  initialState: (): ServerReleases | null => null,
  reducers: {
    fetched: (_state, { payload }: PayloadAction<ServerReleases>): ServerReleases | null => payload,
  },
});

function selectReleases(state: { releases: ServerReleases | null }): ServerReleases | null {
  return state.releases;
}

/** What a reload of the page would bring in the tab's organization. */
export const selectAfterReload = createSelector(
  [selectReleases, selectStagedReleases, selectOrganizationId],
  (common, staged, organization): ServerReleases | null =>
    common && { ...common, remotes: remotesIn(organization, common.remotes, staged) },
);

/** An upgraded server sends no hint, but the tab then has to subscribe again. */
export function* releasesSaga(services: Services): SagaGenerator<void> {
  const invalidations = invalidationsOf(services.bus, 'release');
  while (true) {
    yield* take(invalidations);
    const { config } = yield* all({
      config: call(() => fetchConfig().catch(() => null)),
      staged: call(loadStagedReleases, services),
    });
    if (config) yield* put(releases.actions.fetched(config));
  }
}
