import { join } from 'node:path';
import { redoubt } from '../../testing/command';
import { OWNER, PASSWORD, useServer } from '../../testing/harness';
import { anInstallation, aRelease } from '../../testing/releases';

const { packageRoot, put, installShell, bundle } = anInstallation();
const server = useServer({}, { packageRoot });

function build(name: string, version: string, changes = {}) {
  put(`builds/${name}/remote.json`, aRelease(name, version, changes).description);
  put(`builds/${name}/entry.js`, '1');
  return join(packageRoot, 'builds', name);
}
const remote = (settings: Record<string, string>, ...words: string[]) =>
  redoubt({ REDOUBT_PUBLIC_URL: server.url, ...settings }, ['remote', ...words]).ended;
const refusal = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

beforeAll(() => installShell('1.0.0'));

test('with a key, it stages, changes the organizations, lists, promotes and rolls back', async () => {
  bundle('mf-team', '1.0.0');
  const clinic = await server.organization('Clinic, North');
  await server.organization('Bakery');
  const REDOUBT_API_KEY = (await server.publishKey('mf-team')).token;
  const run = (...words: string[]) => remote({ REDOUBT_API_KEY }, ...words);
  const folder = build('mf-team', '1.1.0', { slots: [{ slot: 'moon', id: 'x', title: 'X' }] });

  expect(await run('publish', folder, '--organization', 'Bakry')).toMatchObject(
    refusal('No organization has the name or id "Bakry"'),
  );
  expect(
    await run('publish', '--organization', 'bakery', '--organization', clinic, folder),
  ).toMatchObject({
    code: 0,
    stdout: 'mf-team 1.1.0 is staged for Bakery, Clinic, North. Everyone else has 1.0.0.\n',
    stderr: expect.stringMatching(/^Warning: .* has no slot moon/),
  });
  await run('stage', 'mf-team', '--organization', 'Clinic, North');
  const failure = { name: 'mf-team', version: '1.1.0', part: 'x', stage: 'load', reason: 'slow' };
  await server.owner.post('/remotes/failures', failure);
  expect((await run('list')).stdout).toMatch(
    /1.1.0 +staged .*\n.*1.0.0 +in use .*\n\n.*Staged for Clinic, North.\n.*1 at loading, 0 at/,
  );
  expect((await run('rollback', 'mf-team', '--from', '1.1.0')).stdout).toBe(
    'mf-team 1.1.0 is no longer staged.\nEveryone has 1.0.0.\n',
  );
  expect(await run('rollback', 'mf-team', '--from', '1.1.0')).toMatchObject(refusal('not 1.1.0'));
  expect(await run('promote', 'mf-team')).toMatchObject(refusal('No release of mf-team is staged'));
  await run('stage', 'mf-team', '1.1.0', '--organization', 'Bakery');
  expect((await run('promote', 'mf-team')).stdout).toMatch(/^mf-team 1.1.0 is in use, in place of/);
  expect((await run('rollback', 'mf-team')).stdout).toMatch(/^mf-team 1.0.0 is in use/);
}, 900_000);

test('a sign-in overrides a key in the environment, and a key in an option overrides both', async () => {
  const unrelated = { REDOUBT_API_KEY: (await server.key(server.platformId, 'read')).token };
  const signIn = { ...unrelated, REDOUBT_EMAIL: OWNER.email, REDOUBT_PASSWORD: PASSWORD };
  const folder = build('mf-both', '1.0.0');
  expect(await remote(signIn, 'publish', folder)).toMatchObject({ code: 0 });
  expect(await remote({ ...unrelated, REDOUBT_TOKEN: server.owner.token }, 'list')).toMatchObject({
    code: 0,
  });
  expect(await remote(unrelated, 'list')).toMatchObject(refusal('lacks the publish scope'));
  put('key.txt', `${(await server.publishKey('mf-other')).token}\r\n`);
  expect(
    await remote(signIn, 'publish', folder, '--key-file', join(packageRoot, 'key.txt')),
  ).toMatchObject(refusal('is for mf-other, and not for mf-both'));
});
