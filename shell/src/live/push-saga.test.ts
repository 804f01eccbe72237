import { anOrganization, aUser } from '@redoubt/shared-ui/testing';
import { organizations } from '../session/organizations-slice';
import { advanceTimers, startShell, storeSession } from '../testing/start-shell';

beforeEach(() => storeSession(3600));

test('a switch closes the subscription, aborts the host and subscribes again', async () => {
  const user = aUser({
    organizations: ['a', 'b'].map((entity_id) => anOrganization({ entity_id })),
  });
  const { store, connections, host } = await startShell({}, user);
  const first = host();
  const onChange = jest.fn();
  first.bus.subscribe('entities.changed', onChange);
  connections[0].emit({ type: 'subscribed' });
  await advanceTimers(0);
  store.dispatch(organizations.actions.entered('b'));
  connections[0].emit({ type: 'hints', hints: [{ kind: 'alert' }] });
  await advanceTimers(0);
  expect(connections).toMatchObject([
    { organization: 'a', closed: true },
    { organization: 'b', closed: false },
  ]);
  expect(onChange).not.toHaveBeenCalled();
  expect(first.signal.aborted).toBe(true);
  expect(first.session.current().organization.entity_id).toBe('a');
});

test("a lost subscription shows, and is renewed under the channel's current name", async () => {
  const answers = {};
  const { state, connections, host } = await startShell(answers);
  const onSubscribed = jest.fn();
  host().bus.subscribe('live.subscribed', onSubscribed);
  connections[0].emit({ type: 'subscribed' });
  await advanceTimers(0);
  expect(state().live).toBe('live');
  answers['/live/channel'] = { channel: 'private-two' };
  connections[0].emit({ type: 'lost' });
  expect(state().live).toBe('down');
  await advanceTimers(500);
  connections[1].emit({ type: 'subscribed' });
  await advanceTimers(0);
  expect(connections[1].channel).toBe('private-two');
  expect(state().live).toBe('live');
  expect(onSubscribed).toHaveBeenCalledTimes(2);
});

test('the console is refreshed only once the browser is idle, and no hint is lost meanwhile', async () => {
  const { state, connections, host } = await startShell();
  const heard = [];
  host().bus.subscribe('live.subscribed', () => heard.push('subscribed'));
  host().bus.subscribe('entities.changed', ({ kind }) => heard.push(kind));
  const requestIdleCallback = jest.fn();
  Object.assign(window, { requestIdleCallback });
  connections[0].emit({ type: 'subscribed' });
  Reflect.deleteProperty(window, 'requestIdleCallback');
  connections[0].emit({ type: 'hints', hints: [{ kind: 'alert' }] });
  await advanceTimers(0);
  expect([state().live, heard]).toEqual(['connecting', []]);
  requestIdleCallback.mock.calls[0][0]();
  await advanceTimers(0);
  expect([state().live, heard]).toEqual(['live', ['subscribed', 'alert']]);
});

test('nothing is subscribed to while the terms or MFA are pending', async () => {
  const user = aUser({ mfa_required: true });
  storeSession(3600, user);
  const { connections, paths } = await startShell({}, user);
  expect(connections).toEqual([]);
  expect(paths).not.toContain('/user/organizations');
});
