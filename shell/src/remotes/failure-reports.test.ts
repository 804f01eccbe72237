import { testHost } from '@redoubt/shared-ui/testing';
import { reportFailure } from './failure-reports';

const release = (version: string) =>
  ({ name: 'mf-notes', version, entry: `/remotes/mf-notes/releases/${version}/entry.js` }) as never;
const bodiesOf = (host) => host.request.mock.calls.map(([{ body }]) => body);

test('a report has the place in the release, and nothing of the message', () => {
  const host = testHost(() => null);
  const folder = `${location.origin}/remotes/mf-notes/releases/1.0.0/`;
  const error = new Error(`No host ${folder}payroll-server.js:1:1`);
  error.stack = `Error: ${error.message}\n at ${location.origin}/assets/main.js:1:2\n at f (${folder}7.ab12.js?attempt=2:1:345)`;
  reportFailure(host, release('1.0.0'), 'tab', 'render', error);
  expect(bodiesOf(host)).toEqual([
    {
      name: 'mf-notes',
      version: '1.0.0',
      part: 'tab',
      stage: 'render',
      reason: 'error',
      location: '7.ab12.js:1:345',
    },
  ]);
});

test('a page reports each failure once, and ten for a release', () => {
  const host = testHost(() => null);
  for (let count = 0; count < 100; count++)
    reportFailure(host, release('2.0.0'), `part-${Math.floor(count / 2)}`, 'load', 'thrown');
  expect(bodiesOf(host).map(({ part }) => part)).toEqual(
    Array.from({ length: 10 }, (_, n) => `part-${n}`),
  );
});

test('leaving an organization while a part loads is no failure', () => {
  const host = testHost(() => null);
  host.retire();
  reportFailure(host, release('3.0.0'), 'tab', 'load', host.signal.reason);
  expect(host.request).not.toHaveBeenCalled();
});
