import { aUser } from '@redoubt/shared-ui/testing';
import { createShell } from '../shell';

jest.mock('../remotes/federation', () => ({}));

export const advanceTimers = (ms: number) => jest.advanceTimersByTimeAsync(ms);

export function storeSession(secondsLeft: number, user = aUser()) {
  localStorage.redoubt_token = 'token';
  localStorage.redoubt_token_expiry = Math.floor(Date.now() / 1000) + secondsLeft;
  localStorage.redoubt_user_info = JSON.stringify(user);
}

/** The real store and sagas under fake timers. `answers` maps a path to its data, or to a status. */
export async function startShell(
  answers: Record<string, unknown> = {},
  user = aUser(),
  config = {},
) {
  const paths: string[] = [];
  globalThis.fetch = jest.fn(async (url: string) => {
    const path = url.replace('/api', '');
    paths.push(path);
    const known = {
      '/user': user,
      '/user/organizations': user.organizations,
      '/live/channel': { channel: 'private-one' },
    };
    const data = { ...known, ...answers }[path] ?? null;
    const refused = typeof data === 'number';
    return {
      status: refused ? data : 200,
      json: async () =>
        refused ? { success: false, message: 'Refused' } : { success: true, data },
    };
  }) as never;

  const connections = [];
  const shell = createShell(
    { api_base_url: '/api', brand: null, remotes: [], ...config } as never,
    (_services, subscription, emit) => {
      const connection = { ...subscription, emit, closed: false };
      connections.push(connection);
      return () => (connection.closed = true);
    },
  );
  await advanceTimers(0);
  return {
    ...shell,
    paths,
    connections,
    state: () => shell.store.getState(),
    host: shell.hosts.current,
  };
}

beforeEach(() => {
  jest.useFakeTimers();
  localStorage.clear();
  sessionStorage.clear();
});
afterEach(() => jest.useRealTimers());
