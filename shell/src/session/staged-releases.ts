/** The releases that some of the user's organizations get in place of everyone's. */
import type { StagedRelease } from '@redoubt/shared-contracts/releases';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';
import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { call, put, type SagaGenerator } from 'typed-redux-saga';
import type { Services } from '../core/services';
import { login } from './login-slice';

const TIMEOUT_MS = 5000;

export const stagedReleases = createSlice({
  name: 'stagedReleases',
  initialState: (): StagedRelease[] => [],
  reducers: { fetched: (_state, { payload }: PayloadAction<StagedRelease[]>) => payload },
  extraReducers: (builder) => builder.addCase(login.actions.loading, () => []),
});

export interface StagedState {
  stagedReleases: StagedRelease[];
}

export function selectStagedReleases(state: StagedState): StagedRelease[] {
  return state.stagedReleases;
}

/** Without an answer, what is known stays. A new tab then gets everyone's releases, and is offered its own later. */
export function* loadStagedReleases({ api }: Services): SagaGenerator<void> {
  const staged = yield* call(() =>
    api({ path: '/remotes/staged', quiet: true, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
      () => null,
    ),
  );
  if (staged) yield* put(stagedReleases.actions.fetched(staged));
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
