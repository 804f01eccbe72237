import type { User } from '@redoubt/shared-contracts/auth';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { toFailure } from '@redoubt/shared-ui';
import type { Action } from '@reduxjs/toolkit';
import { buffers, eventChannel, type EventChannel } from 'redux-saga';
import {
  actionChannel,
  call,
  delay,
  put,
  race,
  select,
  take,
  takeEvery,
  takeLatest,
  type SagaGenerator,
} from 'typed-redux-saga';
import { aimAt } from '../routing/destination';
import type { Services } from '../shell';
import type { ShellState } from '../state';
import { login } from './login-slice';
import { pendingStep } from './selectors';
import { untilExpiry } from './session-expiry';
import * as events from './session-events';
import * as storage from './session-storage';
import { logoutSent, sendLogout } from './unconfirmed-logout';

const UNAUTHORISED_DELAY_MS = 1000;
const REFRESH_RETRY_MS = 5000;

function organizationAfterLogin({ organizations }: User): string | null {
  const open = organizations.filter(({ blocked_by }) => !blocked_by);
  const managing = open.find(({ organization_type }) => organization_type !== 'client');
  return (managing ?? open[0] ?? organizations[0])?.entity_id ?? null;
}

/** Fetches the user and all that they can enter, and puts both in the store. */
function* load({ request }: Services): SagaGenerator<void> {
  const user = yield* call(() => request<User>({ path: '/user', quiet: true }));
  const organizations = pendingStep(user)
    ? user.organizations
    : yield* call(() =>
        request<OrganizationSummary[]>({ path: '/user/organizations', quiet: true }),
      );
  const stored = organizations.find(({ entity_id }) => entity_id === storage.storedOrganization());
  storage.storeUser(user);
  yield* put(
    login.actions.loaded({
      user,
      organizations,
      loginType: storage.storedLoginType(),
      defaultOrganization: (stored ?? user.organizations[0] ?? organizations[0])?.entity_id ?? null,
    }),
  );
}

/** Keeps the user and their organizations current. */
function* follow(services: Services): SagaGenerator<never> {
  const changes = yield* actionChannel(
    [events.accessChanged, events.userChanged],
    buffers.sliding(1),
  );
  // One from a remote shows at once, for the guards; the reload then brings what follows from it.
  yield* takeEvery(events.userChanged, function* ({ payload: user }) {
    const before = yield* select((state: ShellState) => state.login.currentUser);
    if (before?.latest_clickwrap_accepted === 0) aimAt('/organizations');
    storage.storeUser(user);
    if (!before || !pendingStep(before))
      yield* put(login.actions.userReplaced(storage.withoutToken(user)));
  });
  try {
    while (true) {
      yield* take(changes);
      try {
        yield* call(load, services);
      } catch {
        yield* delay(REFRESH_RETRY_MS);
        yield* put(events.accessChanged());
      }
    }
  } finally {
    changes.close();
  }
}

function* loadAndFollow(services: Services): SagaGenerator<void> {
  while (true) {
    yield* put(login.actions.loading());
    try {
      yield* call(load, services);
      break;
    } catch (error) {
      yield* put(login.actions.failed(toFailure(error).message));
      yield* take(events.retryRequested);
    }
  }
  yield* call(follow, services);
}

/** One session, from the stored token to its end. */
function* run(services: Services, trigger: Action): SagaGenerator<void> {
  if (events.signInCompleted.match(trigger)) {
    const { user, loginType } = trigger.payload;
    storage.storeOrganization(organizationAfterLogin(user));
    storage.storeSession(user, loginType);
    aimAt(loginType.type === 'social' ? '/dashboard' : '/organizations');
  }
  let onPurpose = false;
  if (storage.hasValidSession()) {
    const { loggedOut, refused } = yield* race({
      loggedOut: take(events.logoutRequested),
      refused: take(events.tokenRefused),
      expired: call(untilExpiry, services),
      following: call(loadAndFollow, services),
    });
    onPurpose = Boolean(loggedOut);
    if (!refused) {
      sendLogout(services, yield* select((state: ShellState) => state.login.logoutToken));
      yield* put(logoutSent());
    }
    storage.clearSession();
    if (refused) yield* delay(UNAUTHORISED_DELAY_MS);
  } else {
    storage.clearSession();
  }
  yield* put(login.actions.signedOut({ onPurpose }));
}

function outsideEvents({ bus }: Services): EventChannel<Action> {
  return eventChannel<Action>((emit) => {
    const onStorage = ({ key }: StorageEvent): void => {
      if (key === null || key === storage.TOKEN_KEY) emit(events.tokenReplaced());
    };
    window.addEventListener('storage', onStorage);
    const endings = [
      () => window.removeEventListener('storage', onStorage),
      bus.subscribe('live.subscribed', () => emit(events.accessChanged())),
      bus.subscribe('entities.changed', ({ kind }) => {
        if (kind === 'organization' || kind === 'user') emit(events.accessChanged());
      }),
    ];
    return () => endings.forEach((end) => end());
  }, buffers.expanding());
}

export function* sessionSaga(services: Services): SagaGenerator<void> {
  yield* takeEvery(outsideEvents(services), function* (action) {
    yield* put(action);
  });
  yield* takeLatest([events.signInCompleted.type, events.tokenReplaced.type], run, services);
  // Starting is no different from finding that the token has changed.
  yield* put(events.tokenReplaced());
}
