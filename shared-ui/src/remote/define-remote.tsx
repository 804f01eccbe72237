import type { Host, RemoteModule, ViewProps } from '@redoubt/shared-contracts/host';
import type { SlotName, SlotProps } from '@redoubt/shared-contracts/slots';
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
import { invalidationSaga, type CacheTag } from './invalidation-saga';
import { HostContext } from './host-context';

export type RemoteView = ComponentType<ViewProps>;

export interface RemoteCache {
  reducerPath: string;
  reducer: Reducer;
  middleware: Middleware;
  util: { invalidateTags: (tags: CacheTag[]) => Action };
}

interface RemoteDefinition {
  /** By the ids in the remote's outline. */
  views: Record<string, () => Promise<RemoteView>>;
  /** By slot, and then by the ids in the outline's `slots`. Each is fetched when it is first shown. */
  slots?: { [Name in SlotName]?: Record<string, () => Promise<ComponentType<SlotProps[Name]>>> };
  /** `queryCache`, for a remote that reads with `useRead`. Its answers follow the bus. */
  api?: RemoteCache;
  slices?: { reducerPath: string; reducer: Reducer }[];
  /** Each runs for as long as the host lasts. */
  sagas?: ((host: Host) => Generator<unknown>)[];
}

const sagaError = createSlice({
  name: 'sagaError',
  initialState: null as string | null,
  reducers: { thrown: (_state, { payload }: PayloadAction<string>) => payload },
});

/** Keeps Redux's development checks on, without their warnings about being slow. */
const NO_SLOWNESS_WARNING = { warnAfter: Infinity };

function createRemoteStore({ api, slices = [], sagas = [] }: RemoteDefinition, host: Host): Store {
  const sagaMiddleware = createSagaMiddleware({
    onError: (error) => store.dispatch(sagaError.actions.thrown(toFailure(error).message)),
  });
  const parts = [sagaError, ...slices, ...(api ? [api] : [])];
  const store: Store = configureStore({
    reducer: Object.fromEntries(parts.map((part) => [part.reducerPath, part.reducer])),
    middleware: (defaults) =>
      defaults({
        thunk: { extraArgument: host },
        immutableCheck: NO_SLOWNESS_WARNING,
        serializableCheck: NO_SLOWNESS_WARNING,
      }).concat(sagaMiddleware, ...(api ? [api.middleware] : [])),
  });
  const tasks = sagas.map((saga) => sagaMiddleware.run(saga, host));
  if (api) tasks.push(sagaMiddleware.run(invalidationSaga, host.bus, api.util.invalidateTags));
  host.signal.addEventListener('abort', () => tasks.forEach((task) => task.cancel()));
  return store;
}

/** A view whose sagas have died would look alive and go stale, so it fails like one that throws. */
function ThrowOnSagaError({ children }: { children: ReactNode }): ReactNode {
  const cause = useSelector((state: { sagaError: string | null }) => state.sagaError);
  if (cause !== null) throw new Error(cause);
  return children;
}

/**
 * Makes the module that a remote exposes. Its views share one store per host, and a host is
 * replaced when the user or the organization changes, so nothing in a store can cross either.
 */
export function defineRemote(definition: RemoteDefinition): RemoteModule<RemoteView> {
  const stores = new WeakMap<Host, Store>();

  function bind<Props extends object>(
    View: ComponentType<Props>,
    host: Host,
  ): ComponentType<Props> {
    host.signal.throwIfAborted();
    const store = stores.get(host) ?? createRemoteStore(definition, host);
    stores.set(host, store);
    return function BoundView(props): ReactElement {
      return (
        <HostContext value={host}>
          <Provider store={store}>
            <ThrowOnSagaError>
              <View {...props} />
            </ThrowOnSagaError>
          </Provider>
        </HostContext>
      );
    };
  }

  return {
    async open(viewId, host) {
      const load = definition.views[viewId];
      if (!load) throw new Error(`It has no view named "${viewId}".`);
      return bind(await load(), host);
    },
    async openSlot(slot, id, host) {
      const load = definition.slots?.[slot as SlotName]?.[id];
      if (!load) throw new Error(`It has nothing named "${id}" for the slot ${slot}.`);
      return bind((await load()) as ComponentType<object>, host);
    },
    async preload() {
      await Promise.all(Object.values(definition.views).map((load) => load()));
    },
  };
}
