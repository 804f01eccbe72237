import { createBus } from '@redoubt/shared-contracts/bus';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { createApiClient } from '@redoubt/shared-ui';
import { configureStore, type Store } from '@reduxjs/toolkit';
import createSagaMiddleware from 'redux-saga';
import { brandSaga } from './appearance/brand';
import { savePreferencesSaga } from './appearance/preferences';
import type { Services } from './core/services';
import { createHostManager, type HostManager } from './host/host-manager';
import { createRequest } from './host/request';
import { bannersSaga } from './live/banners';
import { countsSaga } from './live/counts';
import { pushSaga, type ConnectPush } from './live/push-saga';
import { reducer } from './reducer';
import { releasesSaga } from './remotes/releases';
import type { RemoteLoader } from './remotes/remote-loader';
import { followOrganization } from './remotes/tab-remotes';
import { sessionSaga } from './session/session-saga';
import { logoutSaga } from './session/unconfirmed-logout';

export interface Shell {
  config: ConsoleConfig;
  store: Store<ReturnType<typeof reducer>>;
  hosts: HostManager;
  remotes: RemoteLoader;
}

/** Puts the shell's parts together, and starts its sagas. */
export function createShell(config: ConsoleConfig, connectPush: ConnectPush): Shell {
  const sagas = createSagaMiddleware();
  const store = configureStore({
    reducer,
    middleware: (defaults) =>
      // A notice may carry the function behind its button.
      defaults({
        serializableCheck: { ignoredActions: ['notices/raised'], ignoredPaths: ['notices'] },
      }).concat(sagas),
  });
  const bus = createBus((error, type) => console.error(`A handler of "${type}" threw.`, error));
  const request = createRequest(config, store);
  const hosts = createHostManager(store, { config, bus, request });
  const api = createApiClient(request);
  const services: Services = { config, bus, api, remotes: () => hosts.current().config.remotes };
  const remotes = followOrganization(hosts, api);
  sagas.run(pushSaga, services, connectPush);
  // The session's saga is last, because the others must be listening when it starts.
  for (const saga of [
    brandSaga,
    countsSaga,
    bannersSaga,
    releasesSaga,
    savePreferencesSaga,
    logoutSaga,
    sessionSaga,
  ])
    sagas.run(saga, services);
  return { config, store, hosts, remotes };
}
