import { findIncompatibility, findWarnings } from './remote-fit';

const shell = { contract: '1.4.0', shared: { react: '19.3.1' } };
const view = (path, id = path) => ({ id, path, layout: 'main' });
const remote = (changes = {}) =>
  ({
    name: 'mf-notes',
    contract: '^1.2.0',
    shared: { react: '^19.3.0' },
    views: [view('/notes/:id')],
    ...changes,
  }) as never;
const others = [remote({ name: 'mf-other', views: [view('/files/:name')] }), remote()];

test('a remote fits beside its own earlier release', () => {
  expect(findIncompatibility(remote(), shell, others)).toBeUndefined();
});

test('a slot that the shell lacks is a warning, and the remote still fits', () => {
  const notes = remote({
    slots: [
      { slot: 'alert.tab', id: 'a' },
      { slot: 'alert.tabs', id: 'b' },
    ],
  });
  const withSlots = { ...shell, slots: ['alert.tab', 'agent.tab'] };
  expect(findIncompatibility(notes, withSlots, others)).toBeUndefined();
  expect(findWarnings(notes, withSlots)).toEqual([
    'Its part b is left out, because this console has no slot alert.tabs. The slots are alert.tab, agent.tab.',
  ]);
});

test.each([
  [{ contract: '^1.5.0' }, 'It needs contract ^1.5.0, and this console has 1.4.0.'],
  [{ contract: 'newest' }, 'Its range for contract, "newest", is not one such as ^1.2.0.'],
  [{ shared: { react: '^18.0.0' } }, 'It needs react ^18.0.0, and this console has 19.3.1.'],
  [
    { shared: { constructor: '^1.0.0' } },
    'It needs constructor, which this console does not supply.',
  ],
  [{ views: [view('/Files/:id')] }, 'Its route /Files/:id already belongs to mf-other.'],
  [
    { views: [view('/a', 'one'), view('/a', 'two')] },
    'Its route /a already belongs to its view one.',
  ],
  [{ views: [view('/a', 'one'), view('/b', 'one')] }, 'Two of its views are called one.'],
  [
    { slots: [{ slot: 'alert.tab', id: '/notes/:id' }] },
    'Two of its views and slots are called /notes/:id.',
  ],
  [{ views: [view('/dashboard/:id?')] }, 'Its route /dashboard/:id? is reserved.'],
  [{ views: [view('/api/notes')] }, 'Its route /api/notes is reserved.'],
  [{ views: [view('/dashboard')] }, 'Its route /dashboard is reserved.'],
  [{ views: [view('/*')] }, 'Its route /* is not a path such as /reports/:id.'],
  [{ views: [view('/:anything')] }, 'Its route /:anything is not a path such as /reports/:id.'],
  [{ views: [view(undefined, 'lost')] }, 'Its view lost has no path.'],
  [{ name: 'mf-auth', views: [view('/login')] }, 'It lacks /terms, on which the console relies.'],
])('%j does not fit: %s', (changes, reason) => {
  expect(findIncompatibility(remote(changes), shell, others)).toBe(reason);
});

describe.each([
  ['mf-alerts', '/alerts', '/alerts/notifications'],
  ['mf-wiper', '/wiper/alerts', '/wiper/alerts/notifications'],
])('the route that moved from %s to mf-orgs', (name, queue, moved) => {
  const older = remote({ name, views: [view(queue), view(moved)] });
  const orgs = remote({ name: 'mf-orgs', views: [view('/organizations'), view(moved)] });

  test('may still be declared by an older release', () => {
    expect(findIncompatibility(older, shell, [orgs])).toBeUndefined();
    expect(findIncompatibility(orgs, shell, [older])).toBeUndefined();
  });

  test('is refused to any other remote', () => {
    expect(findIncompatibility(remote({ views: [view(moved)] }), shell, [orgs])).toBe(
      `Its route ${moved} already belongs to mf-orgs.`,
    );
  });
});
