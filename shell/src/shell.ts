import { createBus, type Bus } from '@redoubt/shared-contracts/bus';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { Host } from '@redoubt/shared-contracts/host';
import { configureStore } from '@reduxjs/toolkit';
import createSagaMiddleware from 'redux-saga';
import { brandSaga } from './appearance/brand';
import { savePreferencesSaga } from './appearance/preferences';
import { createHosts, type Hosts } from './hosts';
import { countsSaga } from './live/counts';
import { pushSaga, type ConnectPush } from './live/push-saga';
import { releasesSaga } from './remotes/releases';
import { createRemotes, type Remotes } from './remotes/remotes';
import { createRequest } from './request';
import { sessionSaga } from './session/session-saga';
import { logoutSaga } from './session/unconfirmed-logout';
import { reducer, type ShellStore } from './state';

/** What the shell's sagas work with. */
export interface Services {
  config: ConsoleConfig;
  bus: Bus;
  request: Host['request'];
  connectPush: ConnectPush;
}

export interface Shell {
  config: ConsoleConfig;
  store: ShellStore;
  hosts: Hosts;
  remotes: Remotes;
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
  const services: Services = { config, bus, connectPush, request: createRequest(config, store) };
  for (const saga of [
    brandSaga,
    pushSaga,
    countsSaga,
    releasesSaga,
    savePreferencesSaga,
    logoutSaga,
    sessionSaga,
  ])
    sagas.run(saga, services);
  return {
    config,
    store,
    hosts: createHosts(store, services),
    remotes: createRemotes(config.remotes),
  };
}
