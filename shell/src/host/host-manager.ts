import type { Host, Session } from '@redoubt/shared-contracts/host';
import { withOrganization } from '@redoubt/shared-ui';
import type { Store } from '@reduxjs/toolkit';
import { notices } from '../notices/notices-slice';
import { selectScope, selectSession, type SessionState } from '../session/selectors';
import { logoutRequested, signInCompleted, userChanged } from '../session/session-events';
import { remotesIn, selectStagedReleases, type StagedState } from '../session/staged-releases';

type Navigate = (to: string, options?: { replace?: boolean }) => unknown;

export interface HostManager {
  /** The host of the current user and organization. */
  current: () => Host;
  subscribe: (listener: () => void) => () => void;
  /** Supplies the router's `navigate`, which exists only inside React. */
  navigateWith: (navigate: Navigate) => void;
}

/** Makes a new host whenever the user or the organization changes, and aborts the previous one. */
export function createHostManager(
  store: Store<SessionState & StagedState>,
  { config, bus, request }: Pick<Host, 'config' | 'bus' | 'request'>,
): HostManager {
  let navigate: Navigate | undefined;
  let settings = config;
  const subscribe: HostManager['subscribe'] = (listener) => store.subscribe(listener);

  function create(scope: string, signal: AbortSignal): Host {
    let session: Session | null = selectSession(store.getState());
    const organization = session?.organization?.entity_id;
    // The settings were fetched at start, perhaps before the owner who is now signed in was set up.
    if (session) settings = { ...config, setup_pending: false };
    const staged = selectStagedReleases(store.getState());
    return {
      config: { ...settings, remotes: remotesIn(organization, config.remotes, staged) },
      bus,
      signal,
      session: {
        // An aborted host keeps its last session, so its views never see the next one while they unmount.
        current() {
          if (selectScope(store.getState()) === scope) session = selectSession(store.getState());
          return session;
        },
        subscribe,
        begin: (user, loginType) => store.dispatch(signInCompleted({ user, loginType })),
        update(user) {
          if (!signal.aborted) store.dispatch(userChanged(user));
        },
        end: () => store.dispatch(logoutRequested()),
      },
      request(call) {
        // A change that the user has asked for still goes through, and still reports its failure.
        const isRead = (call.method ?? 'GET') === 'GET';
        const signals = [...(isRead ? [signal] : []), ...(call.signal ? [call.signal] : [])];
        return request({
          ...call,
          organization: call.organization ?? organization,
          signal: AbortSignal.any(signals),
        });
      },
      notify: (notice) => store.dispatch(notices.actions.raised(notice)),
      navigate: (to, options) => void navigate?.(withOrganization(to, organization), options),
    };
  }

  let latest: { scope: string; host: Host; controller: AbortController } | undefined;

  function current(): Host {
    const scope = selectScope(store.getState());
    if (latest?.scope === scope) return latest.host;
    const previous = latest;
    const controller = new AbortController();
    latest = { scope, controller, host: create(scope, controller.signal) };
    previous?.controller.abort();
    return latest.host;
  }

  subscribe(current);
  return {
    current,
    subscribe,
    navigateWith(next) {
      navigate = next;
    },
  };
}
