import { testHost } from '@redoubt/shared-ui/testing';
import { createRemoteLoader } from './remote-loader';

jest.mock('./federation', () => ({
  importRemote: async ({ version }) => ({ open: async () => `the view of ${version}` }),
}));
Object.assign(globalThis, { SHELL: { contract: '1.0.0', shared: {} } });

const release = (version: string, layout = 'main') =>
  ({
    ...{ name: 'mf-notes', version, contract: '^1.0.0', shared: {}, entry: `/${version}/entry.js` },
    views: [{ id: 'notes', path: '/notes', layout }],
  }) as never;

/** What opens in the second organization, after the first has or has not loaded its own release. */
async function afterSwitch(first, second, isLoaded: boolean) {
  const loader = createRemoteLoader([first], async () => undefined);
  const open = (remote) =>
    loader.open(
      { remote, id: 'notes' },
      testHost(() => null),
    );
  if (isLoaded) await open(first);
  const needsReload = loader.switchTo([second]);
  const nothing = new Promise((resolve) => setTimeout(resolve, 0, 'nothing'));
  return [needsReload, await Promise.race([open(second), nothing])];
}

test.each([
  ['the same release', release('1.0.0'), release('1.0.0'), true, [false, 'the view of 1.0.0']],
  [
    'another, before any has loaded',
    release('1.0.0'),
    release('1.1.0'),
    false,
    [false, 'the view of 1.1.0'],
  ],
  ['another than the loaded one', release('1.0.0'), release('1.1.0'), true, [true, 'nothing']],
  [
    'another sign-in',
    release('1.0.0', 'login'),
    release('1.1.0', 'login'),
    true,
    [false, 'the view of 1.0.0'],
  ],
])('switching to an organization with %s', async (_what, first, second, isLoaded, outcome) => {
  expect(await afterSwitch(first, second, isLoaded)).toEqual(outcome);
});
