import { REMOTE_FAILURE_LIMITS } from '@redoubt/shared-contracts/limits';
import { DAY, MINUTE } from '../../core/time';
import { ATTEMPT_LIMITS } from '../../identity/credentials/attempts';
import { applyRetention } from '../../operations/retention/retention';
import type { Client } from '../../testing/client';
import { useServer } from '../../testing/harness';
import { anInstallation, aRelease } from '../../testing/releases';
import { subscribe } from '../../testing/subscriber';

const { packageRoot, put, installShell, bundle } = anInstallation();
const server = useServer({}, { packageRoot });
let clinic: string;

const report = (user: Client, name: string, fields = {}) =>
  user.post('/remotes/failures', {
    ...{ name, version: '1.0.0', part: 'main', stage: 'render', reason: 'error' },
    ...fields,
  });
const failuresOf = (name: string) =>
  server.owner.get(`/remotes/failures?name=${name}&version=1.0.0`);
const totalsOf = async (name: string) =>
  (await server.owner.get('/remotes')).find((release) => release.name === name).failures;
const aNurse = async () => (await server.user({ [clinic]: 'viewer' })).in(clinic);

beforeAll(async () => {
  installShell('1.0.0');
  clinic = await server.organization('Clinic');
});

test('reports are counted by kind, with the organizations that the sender can enter', async () => {
  await server.owner.post('/remotes', aRelease('mf-count', '1.0.0'));
  const [nurse, listener] = [await aNurse(), await subscribe(server.owner)];
  const location = 'entry.js:1:20';
  await Promise.all([1, 2, 3].map(() => report(nurse, 'mf-count', { location })));
  await report(nurse.in(server.platformId), 'mf-count', { stage: 'load', reason: 'slow' });
  expect(await failuresOf('mf-count')).toMatchObject([
    { part: 'main', location, count: 3, organizations: [{ name: 'Clinic' }] },
    { stage: 'load', reason: 'slow', location: null, count: 1, organizations: [] },
  ]);
  expect(await totalsOf('mf-count')).toEqual({ load: 1, render: 3 });
  await listener.getsHint({ kind: 'release' });
});

test('only a release that exists is counted, and only its own words are kept', async () => {
  bundle('mf-own', '1.0.0');
  put('mf-own/dist/chunks/12.js', '');
  const nurse = await aNurse();
  await expect(report(nurse, 'mf-own', { version: '1.0.1' })).rejects.toThrow('404');
  await report(nurse, 'mf-own', { part: 'A patient', location: 'patient.js:1:1' });
  await report(nurse, 'mf-own', { part: 'Another patient' });
  await report(nurse, 'mf-own', { location: '12.js:1:1' });
  expect(await failuresOf('mf-own')).toMatchObject([
    { part: null, location: null, count: 2 },
    { part: 'main', location: '12.js:1:1', count: 1 },
  ]);
});

test('a user is rate limited, and beyond the cap on kinds every report still counts', async () => {
  await server.owner.post('/remotes', aRelease('mf-flood', '1.0.0'));
  const [nurse, limit] = [await aNurse(), ATTEMPT_LIMITS.remoteFailure.account];
  for (let line = 1; line <= limit; line++)
    await report(nurse, 'mf-flood', { location: `entry.js:${line}:1` });
  await expect(report(nurse, 'mf-flood')).rejects.toThrow('429');
  await report(await aNurse(), 'mf-flood', { stage: 'load', reason: 'download' });
  server.advance(15 * MINUTE);
  await report(nurse, 'mf-flood', { location: 'entry.js:1:1' });

  const { kinds } = REMOTE_FAILURE_LIMITS;
  const failures = await failuresOf('mf-flood');
  expect(failures).toHaveLength(kinds + 2);
  expect(failures.slice(0, 2)).toMatchObject([
    { part: null, count: limit - kinds },
    { location: 'entry.js:1:1', count: 2 },
  ]);
  expect(await totalsOf('mf-flood')).toEqual({ load: 1, render: limit + 1 });
});

test('a kind names only its first organizations, and counts them all', async () => {
  await server.owner.post('/remotes', aRelease('mf-wide', '1.0.0'));
  const limit = REMOTE_FAILURE_LIMITS.organizations;
  for (let index = 0; index <= limit; index++)
    await report(server.owner.in(await server.organization(`Customer ${index}`)), 'mf-wide');
  const [{ count, organizations }] = await failuresOf('mf-wide');
  expect([count, organizations.length]).toEqual([limit + 1, limit]);
});

test('a kind of failure is forgotten once it has not recurred for the retention period', async () => {
  await server.owner.post('/remotes', aRelease('mf-past', '1.0.0'));
  await report(server.owner, 'mf-past');
  for (const [wait, render] of [
    [REMOTE_FAILURE_LIMITS.days * DAY, 1],
    [1, 0],
  ]) {
    server.advance(wait);
    await server.signInOwner();
    await applyRetention(server.running.services);
    expect(await totalsOf('mf-past')).toEqual({ load: 0, render });
  }
});
