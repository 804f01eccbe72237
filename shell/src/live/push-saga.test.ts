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
  expect(state().live).toBe('live');
  answers['/live/channel'] = { channel: 'private-two' };
  connections[0].emit({ type: 'lost' });
  expect(state().live).toBe('down');
  await advanceTimers(500);
  connections[1].emit({ type: 'subscribed' });
  expect(connections[1].channel).toBe('private-two');
  expect(state().live).toBe('live');
  expect(onSubscribed).toHaveBeenCalledTimes(2);
});

test('nothing is subscribed to while the terms or MFA are pending', async () => {
  const user = aUser({ mfa_required: true });
  storeSession(3600, user);
  const { connections, paths } = await startShell({}, user);
  expect(connections).toEqual([]);
  expect(paths).not.toContain('/user/organizations');
});
