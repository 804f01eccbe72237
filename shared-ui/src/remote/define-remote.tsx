import type { Host, RemoteModule, ViewProps } from '@redoubt/shared-contracts/host';
import {
  configureStore,
  createSlice,
  type Action,
  type Middleware,
  type PayloadAction,
  type Reducer,
  type Store,
} from '@reduxjs/toolkit';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import { Provider, useSelector } from 'react-redux';
import createSagaMiddleware from 'redux-saga';
import { toFailure } from './failure';
import { freshnessSaga, type CacheTag } from './freshness-saga';
import { HostContext } from './host-context';

export type RemoteView = ComponentType<ViewProps>;

interface RemoteDefinition {
  /** By the ids in the remote's outline. */
  views: Record<string, () => Promise<RemoteView>>;
  /** From `createRemoteApi`. Its cache follows the bus. */
  api?: {
    reducerPath: string;
    reducer: Reducer;
    middleware: Middleware;
    util: { invalidateTags: (tags: CacheTag[]) => Action };
  };
  slices?: { reducerPath: string; reducer: Reducer }[];
  /** Each runs for as long as the host lasts. */
  sagas?: ((host: Host) => Generator<unknown>)[];
}

const fault = createSlice({
  name: 'fault',
  initialState: null as string | null,
  reducers: { sagaDied: (_state, { payload }: PayloadAction<string>) => payload },
});

/** The checks of development stay on, without their complaints about a busy machine. */
const UNTIMED = { warnAfter: Infinity };

function createRemoteStore({ api, slices = [], sagas = [] }: RemoteDefinition, host: Host): Store {
  const sagaMiddleware = createSagaMiddleware({
    onError: (error) => store.dispatch(fault.actions.sagaDied(toFailure(error).message)),
  });
  const parts = [fault, ...slices, ...(api ? [api] : [])];
  const store: Store = configureStore({
    reducer: Object.fromEntries(parts.map((part) => [part.reducerPath, part.reducer])),
    middleware: (defaults) =>
      defaults({
        thunk: { extraArgument: host },
        immutableCheck: UNTIMED,
        serializableCheck: UNTIMED,
      }).concat(sagaMiddleware, ...(api ? [api.middleware] : [])),
  });
  const tasks = sagas.map((saga) => sagaMiddleware.run(saga, host));
  if (api) tasks.push(sagaMiddleware.run(freshnessSaga, host.bus, api.util.invalidateTags));
  host.signal.addEventListener('abort', () => tasks.forEach((task) => task.cancel()));
  return store;
}

/** A view whose sagas have died would look alive and go stale, so it fails like one that throws. */
function WhileSound({ children }: { children: ReactNode }): ReactNode {
  const cause = useSelector((state: { fault: string | null }) => state.fault);
  if (cause !== null) throw new Error(cause);
  return children;
}

/**
 * Makes the module that a remote exposes. Its views share one store per host, and a host is
 * replaced when the user or the organization changes, so nothing in a store can cross either.
 */
export function defineRemote(definition: RemoteDefinition): RemoteModule<RemoteView> {
  const stores = new WeakMap<Host, Store>();
  return {
    async open(viewId, host) {
      const load = definition.views[viewId];
      if (!load) throw new Error(`It has no view named "${viewId}".`);
      const View = await load();
      host.signal.throwIfAborted();
      const store = stores.get(host) ?? createRemoteStore(definition, host);
      stores.set(host, store);
      return function BoundView(props): ReactElement {
        return (
          <HostContext value={host}>
            <Provider store={store}>
              <WhileSound>
                <View {...props} />
              </WhileSound>
            </Provider>
          </HostContext>
        );
      };
    },
    async preload() {
      await Promise.all(Object.values(definition.views).map((load) => load()));
    },
  };
}
