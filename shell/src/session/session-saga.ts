import type { User } from '@redoubt/shared-contracts/auth';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { toFailure } from '@redoubt/shared-ui';
import type { Action } from '@reduxjs/toolkit';
import { buffers, eventChannel, type EventChannel, type Task } from 'redux-saga';
import {
  actionChannel,
  call,
  delay,
  fork,
  join,
  put,
  race,
  select,
  take,
  takeEvery,
  takeLatest,
  type SagaGenerator,
} from 'typed-redux-saga';
import type { Services } from '../core/services';
import { notices } from '../notices/notices-slice';
import { setDefaultDestination } from './destination';
import { login, selectLogin } from './login-slice';
import { pendingStep, selectUser } from './selectors';
import * as events from './session-events';
import { untilExpiry } from './session-expiry';
import * as storage from './session-storage';
import { loadStagedReleases } from './staged-releases';
import { logoutSent, sendLogout } from './unconfirmed-logout';

const SIGN_OUT_DELAY_MS = 1000;
const REFRESH_RETRY_MS = 5000;

function organizationAfterLogin({ organizations }: User): string | null {
  const open = organizations.filter(({ blocked_by }) => !blocked_by);
  const managing = open.find(({ organization_type }) => organization_type !== 'client');
  return (managing ?? open[0] ?? organizations[0])?.entity_id ?? null;
}

/** Fetches the user and all that they can enter, and puts both in the store. */
function* loadSession({ api }: Services, alongside?: Task): SagaGenerator<void> {
  const fetchOrganizations = (): Promise<OrganizationSummary[]> =>
    api({ path: '/user/organizations', quiet: true });
  // The server refuses them while a step is pending, so the last known user decides whether both go at once.
  const known = storage.storedUser();
  const early = known && !pendingStep(known) ? fetchOrganizations().catch(() => null) : null;
  const user = yield* call(() => api({ path: '/user', quiet: true }));
  const organizations = pendingStep(user)
    ? user.organizations
    : yield* call(async () => (await early) ?? fetchOrganizations());
  if (alongside) yield* join(alongside);
  // Starting in another than the link's would fetch its brand, counts and channel for nothing.
  const [wanted] = [
    new URLSearchParams(window.location.search).get('org'),
    storage.storedOrganization(),
  ].flatMap((id) => organizations.filter(({ entity_id }) => entity_id === id));
  storage.storeUser(user);
  yield* put(
    login.actions.loaded({
      user,
      organizations,
      loginType: storage.storedLoginType(),
      defaultOrganization: (wanted ?? user.organizations[0] ?? organizations[0])?.entity_id ?? null,
    }),
  );
}

/** Keeps the user and their organizations current. */
function* refreshOnChange(services: Services): SagaGenerator<never> {
  const changes = yield* actionChannel(
    [events.accessChanged, events.userChanged],
    buffers.sliding(1),
  );
  // A user from a remote is applied at once, for the guards; the refetch then updates the rest.
  yield* takeEvery(events.userChanged, function* ({ payload: user }) {
    const before = yield* select(selectUser);
    if (before?.latest_clickwrap_accepted === 0) setDefaultDestination('/organizations');
    storage.storeUser(user);
    if (!before || !pendingStep(before))
      yield* put(login.actions.userReplaced(storage.withoutToken(user)));
  });
  try {
    while (true) {
      yield* take(changes);
      try {
        yield* call(loadSession, services);
      } catch {
        yield* delay(REFRESH_RETRY_MS);
        yield* put(events.accessChanged());
      }
    }
  } finally {
    changes.close();
  }
}

function* loadAndRefresh(services: Services): SagaGenerator<void> {
  while (true) {
    yield* put(login.actions.loading());
    // An organization's remotes are settled as the tab enters it, so these must be known by then.
    const staged = yield* fork(loadStagedReleases, services);
    try {
      yield* call(loadSession, services, staged);
      break;
    } catch (error) {
      yield* put(login.actions.failed(toFailure(error).message));
      yield* take(events.retryRequested);
    }
  }
  yield* call(refreshOnChange, services);
}

/** One session, from the stored token to its end. */
function* runSession(services: Services, trigger: Action): SagaGenerator<void> {
  if (events.signInCompleted.match(trigger)) {
    const { user, loginType } = trigger.payload;
    storage.storeOrganization(organizationAfterLogin(user));
    storage.storeSession(user, loginType);
    setDefaultDestination(loginType.type === 'social' ? '/dashboard' : '/organizations');
  }
  let byUser = false;
  if (storage.hasValidSession()) {
    const { loggedOut, rejected } = yield* race({
      loggedOut: take(events.logoutRequested),
      rejected: take(events.tokenRejected),
      expired: call(untilExpiry, services),
      refreshing: call(loadAndRefresh, services),
    });
    byUser = Boolean(loggedOut);
    if (!rejected) {
      sendLogout(services, (yield* select(selectLogin)).logoutToken);
      yield* put(logoutSent());
    }
    storage.clearSession();
    if (rejected) yield* delay(SIGN_OUT_DELAY_MS);
  } else {
    storage.clearSession();
  }
  yield* put(notices.actions.cleared());
  yield* put(login.actions.signedOut({ byUser }));
}

function externalEvents({ bus }: Services): EventChannel<Action> {
  return eventChannel<Action>((emit) => {
    const onStorage = ({ key }: StorageEvent): void => {
      if (key === null || key === storage.TOKEN_KEY) emit(events.tokenReplaced());
    };
    window.addEventListener('storage', onStorage);
    const unsubscribes = [
      () => window.removeEventListener('storage', onStorage),
      bus.subscribe('live.subscribed', () => emit(events.accessChanged())),
      bus.subscribe('entities.changed', ({ kind }) => {
        if (kind === 'organization' || kind === 'user') emit(events.accessChanged());
      }),
    ];
    return () => unsubscribes.forEach((unsubscribe) => unsubscribe());
  }, buffers.expanding());
}

export function* sessionSaga(services: Services): SagaGenerator<void> {
  yield* takeEvery(externalEvents(services), function* (action) {
    yield* put(action);
  });
  yield* takeLatest([events.signInCompleted.type, events.tokenReplaced.type], runSession, services);
  // Starting is no different from finding that the token has changed.
  yield* put(events.tokenReplaced());
}
