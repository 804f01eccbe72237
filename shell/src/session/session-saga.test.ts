import { anOrganization, aUser } from '@redoubt/shared-ui/testing';
import { advanceTimers, startShell, storeSession } from '../testing/start-shell';
import { destination } from './destination';
import { retryRequested } from './session-events';

const MINUTE = 60_000;
const organizations = [
  anOrganization({ entity_id: 'first', name: 'Zulu' }),
  anOrganization({ entity_id: 'provider', name: 'Alpha', organization_type: 'mssp' }),
];

test.each([
  [301, true],
  [300, false],
])('a session with %i seconds left is valid: %s', async (seconds, valid) => {
  storeSession(seconds);
  expect((await startShell()).state().login.isLoggedIn).toBe(valid);
});

test.each(['token', 'token_expiry', 'user_info'])(
  'a session without its %s is not valid',
  async (entry) => {
    storeSession(3600);
    localStorage.removeItem(`redoubt_${entry}`);
    expect((await startShell()).state().login).toMatchObject({
      isLoggedIn: false,
      isLoading: false,
    });
  },
);

test('the session is rechecked every five minutes, and ends once it is invalid', async () => {
  storeSession(12 * 60);
  const { state } = await startShell();
  await advanceTimers(10 * MINUTE - 1);
  expect(state().login.isLoggedIn).toBe(true);
  await advanceTimers(1);
  expect(state().login.isLoggedIn).toBe(false);
  expect(localStorage).toHaveLength(0);
});

test('a 401 clears the storage at once, and signs out a second later', async () => {
  storeSession(3600);
  const { state, host } = await startShell({ '/agents': 401 });
  await expect(host().request({ path: '/agents' })).rejects.toMatchObject({ status: 401 });
  expect(localStorage).toHaveLength(0);
  expect(state().notices).toMatchObject([{ title: 'Error', message: 'Refused' }]);
  await advanceTimers(999);
  expect(state().login.isLoggedIn).toBe(true);
  await advanceTimers(1);
  expect(state().login.isLoggedIn).toBe(false);
  expect(state().notices).toEqual([]);
});

test('a step that became pending since the last visit is found, though the organizations are refused', async () => {
  storeSession(3600);
  const user = aUser({ mfa_required: true });
  const { state, connections } = await startShell({ '/user/organizations': 403 }, user);
  expect(state().login.currentUser).toEqual(user);
  expect(state().organizations.list).toEqual(user.organizations);
  expect([state().notices, connections]).toEqual([[], []]);
});

test.each([
  ['provider', 'provider'],
  ['unreachable', 'first'],
])('a tab whose link names the organization %s starts in %s', async (named, entered) => {
  storeSession(3600);
  localStorage.redoubt_current_organization = 'first';
  window.history.replaceState(null, '', `/alerts?org=${named}`);
  const { connections } = await startShell({}, aUser({ organizations }));
  window.history.replaceState(null, '', '/');
  expect(connections).toMatchObject([{ organization: entered }]);
});

test('an unreachable server does not end the session', async () => {
  storeSession(3600);
  const answers: Record<string, unknown> = { '/user': 503 };
  const { state, store } = await startShell(answers);
  expect(state().login.failure).toBe('Refused');
  delete answers['/user'];
  store.dispatch(retryRequested());
  await advanceTimers(0);
  expect(state().login.isLoggedIn).toBe(true);
});

test.each([
  ['normal', '/organizations'],
  ['social', '/dashboard'],
])('a %s sign-in enters the first provider, and redirects to %s', async (type, path) => {
  const user = aUser({ organizations });
  const { state, host } = await startShell({}, user);
  host().session.begin(
    { ...user, access_token: 'secret', access_token_expiry: Date.now() / 1000 + 3600 },
    { type } as never,
  );
  await advanceTimers(0);
  expect(state().organizations).toMatchObject({
    currentId: 'provider',
    list: [{ name: 'Alpha' }, { name: 'Zulu' }],
  });
  expect(destination()).toBe(path);
  expect(localStorage.redoubt_user_info).not.toContain('secret');
});

test.each([
  ['provider', 'provider'],
  ['lost', 'first'],
])('a later start with %s stored enters %s', async (stored, entered) => {
  storeSession(3600);
  localStorage.redoubt_current_organization = stored;
  expect((await startShell({}, aUser({ organizations }))).state().organizations.currentId).toBe(
    entered,
  );
});

test.each([
  ['visible', true],
  ['hidden', false],
])('a session in a %s tab is renewed: %s', async (visibility, renewed) => {
  jest.spyOn(document, 'visibilityState', 'get').mockReturnValue(visibility as never);
  storeSession(12 * 60);
  const { state } = await startShell({
    '/session/renew': { access_token_expiry: Date.now() / 1000 + 3600 },
  });
  await advanceTimers(20 * MINUTE);
  expect(state().login.isLoggedIn).toBe(renewed);
  jest.restoreAllMocks();
});

test('an unconfirmed logout is shown, and retried until the server confirms it, also after a reload', async () => {
  storeSession(3600);
  const answers: Record<string, unknown> = { '/logout': 502, '/session/end': 502 };
  const { state, host } = await startShell(answers, aUser({ logout_token: 'ends it' }));
  host().session.end();
  await advanceTimers(MINUTE);
  expect(state()).toMatchObject({ login: { isLoggedIn: false }, unconfirmedLogout: true });
  expect({ ...localStorage }).toEqual({ redoubt_unconfirmed_logouts: '["ends it"]' });

  jest.clearAllTimers();
  const reloaded = await startShell();
  await advanceTimers(MINUTE);
  expect(reloaded.paths).toEqual(['/session/end']);
  expect(reloaded.state()).toMatchObject({
    unconfirmedLogout: false,
    notices: [{ kind: 'success' }],
  });
  expect(localStorage).toHaveLength(0);
});

test.each([null, 401])(
  'a logout that is answered with %s leaves nothing behind',
  async (answer) => {
    storeSession(3600);
    const { state, host } = await startShell(
      { '/logout': answer },
      aUser({ logout_token: 'ends it' }),
    );
    host().session.end();
    await advanceTimers(MINUTE);
    expect(state()).toMatchObject({ unconfirmedLogout: false, notices: [] });
    expect(localStorage).toHaveLength(0);
  },
);

test("the user of a deleted customer is told so in its provider's brand", async () => {
  storeSession(3600);
  const user = aUser({
    organizations: [],
    deleted_organizations: [{ entity_id: 'gone', name: 'Clinic', erased_at: '' }],
  });
  const { state } = await startShell(
    { '/brand?organization_id=gone': { product_name: 'Watchtower' } },
    user,
  );
  expect(state().brand.brand).toMatchObject({ product_name: 'Watchtower' });
});
