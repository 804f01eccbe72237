import { join } from 'node:path';
import { redoubt } from '../../testing/command';
import { OWNER, PASSWORD, TestServer, useServer } from '../../testing/harness';
import { anInstallation, aRelease } from '../../testing/releases';

const { packageRoot, put, installShell, bundle } = anInstallation();
const server = useServer({}, { packageRoot });

const publish = (...release: Parameters<typeof aRelease>) =>
  server.owner.post('/remotes', aRelease(...release));
const rollBack = (name: string, to?: string) =>
  server.owner.post('/remotes/rollback', { name, to });
async function served(name: string) {
  const { remotes } = await (await fetch(`${server.url}/config.json`)).json();
  return remotes.find((remote) => remote.name === name);
}

beforeEach(() => installShell('1.0.0'));

test('a release is served at once, never changes, and stays loadable after it is replaced', async () => {
  bundle('mf-one', '1.0.0');
  expect(await publish('mf-one', '1.1.0')).toEqual({
    name: 'mf-one',
    previous: '1.0.0',
    current: '1.1.0',
  });
  const { entry } = await served('mf-one');
  await publish('mf-one', '1.2.0');
  await server.restart();
  expect(await served('mf-one')).toMatchObject({
    entry: '/remotes/mf-one/releases/1.2.0/entry.js',
  });

  for (const encoding of ['br', 'gzip', 'identity']) {
    const answer = await fetch(server.url + entry, { headers: { 'accept-encoding': encoding } });
    expect([await answer.text(), answer.headers.get('content-encoding') ?? 'identity']).toEqual([
      '// 1.1.0',
      encoding,
    ]);
    expect(answer.headers.get('cache-control')).toContain('immutable');
  }
  expect((await fetch(`${server.url}${entry}%00`)).status).toBe(404);
  for (const version of ['1.0.0', '1.1.0']) {
    expect(
      await server.owner.refusal('POST', '/remotes', aRelease('mf-one', version, {}, 'other')),
    ).toMatchObject({ status: 409, code: 'release_exists' });
  }
  expect(await publish('mf-one', '1.2.0')).toMatchObject({ previous: '1.2.0', current: '1.2.0' });
});

// The embedded engine has one process.
if (globalThis.DATABASE_ENGINE === 'postgres')
  test('another server process serves a release at once', async () => {
    const other = Object.assign(new TestServer({}, { packageRoot }), {
      storage: server.storage,
      now: server.now,
    });
    await other.start();
    try {
      await other.owner.post('/remotes', aRelease('mf-shared', '1.0.0'));
    } finally {
      await other.stop();
    }
    expect(await (await fetch(server.url + (await served('mf-shared')).entry)).text()).toBe(
      '// 1.0.0',
    );
  });

test('rolling back retraces what was really in use, and each step is audited', async () => {
  bundle('mf-two', '1.0.0');
  await publish('mf-two', '1.1.0');
  await publish('mf-two', '1.2.0');
  expect(await rollBack('mf-two')).toMatchObject({ current: '1.1.0' });
  await publish('mf-two', '1.3.0');
  expect(await rollBack('mf-two')).toMatchObject({ current: '1.1.0' });
  expect(await rollBack('mf-two')).toMatchObject({ current: '1.0.0' });
  await expect(rollBack('mf-two')).rejects.toThrow(/409 .*bundled release, 1.0.0/);
  await expect(rollBack('mf-two', '9.0.0')).rejects.toThrow(/404 The release mf-two 9.0.0/);
  expect(await rollBack('mf-two', '1.3.0')).toMatchObject({ current: '1.3.0' });
  expect(await rollBack('mf-two', 'bundled')).toMatchObject({ current: '1.0.0' });
  expect((await server.owner.get('/audit_logs?log_type=release_update'))[0]).toMatchObject({
    action: 'remote.rolled_back',
    before: { name: 'mf-two', release: '1.3.0' },
    after: { name: 'mf-two', release: '1.0.0' },
  });

  await publish('mf-new', '1.0.0');
  expect(await rollBack('mf-new')).toMatchObject({ previous: '1.0.0', current: null });
  expect(await served('mf-new')).toBeUndefined();
});

test('what does not fit is refused with the reason, and nothing of it is kept', async () => {
  bundle('mf-taken', '1.0.0');
  const { views } = aRelease('mf-taken', '1.0.0').description;
  const [script] = aRelease('mf-odd', '1.0.0').files;
  for (const [release, message] of [
    [
      aRelease('mf-odd', '1.0.0', { contract: '^2.0.0' }),
      /needs contract \^2.0.0, and this console has 1.0.0/,
    ],
    [aRelease('mf-odd', '1.0.0', { shared: { react: '^20.0.0' } }), /needs react \^20.0.0/],
    [aRelease('mf-odd', '1.0.0', { views }), /\/mf-taken already belongs to mf-taken/],
    [aRelease('mf-odd', '1.0.0', { entry: 'gone.js' }), /entry script gone.js is missing/],
    [aRelease('mf-odd', 'latest'), /version such as 1.2.0/],
    [
      { ...aRelease('mf-odd', '1.0.0'), files: [script, { ...script, path: 'page.html' }] },
      /page.html is not one of/,
    ],
    [
      { ...aRelease('mf-odd', '1.0.0'), files: [script, { ...script, path: '../x.js' }] },
      /plain path/,
    ],
  ] as const) {
    expect((await server.owner.refusal('POST', '/remotes', release)).message).toMatch(message);
  }
  expect((await server.owner.get('/remotes')).filter(({ name }) => name === 'mf-odd')).toEqual([]);

  const admin = await server.user({ [server.platformId]: 'admin' });
  expect(await admin.refusal('POST', '/remotes', aRelease('mf-odd', '1.0.0'))).toMatchObject({
    status: 403,
    message: 'This is for platform admins',
  });
});

test('an upgrade brings back the bundled release where that is newer, or the published one no longer fits', async () => {
  for (const name of ['mf-old', 'mf-ahead']) bundle(name, '1.0.0');
  await publish('mf-old', '1.1.0');
  await publish('mf-ahead', '1.5.0');
  for (const name of ['mf-old', 'mf-ahead']) bundle(name, '1.2.0');
  expect([await served('mf-old'), await served('mf-ahead')]).toMatchObject([
    { version: '1.2.0' },
    { version: '1.5.0' },
  ]);

  installShell('2.0.0');
  expect(await served('mf-ahead')).toMatchObject({ version: '1.2.0' });
  expect(await server.owner.get('/remotes')).toContainEqual(
    expect.objectContaining({
      name: 'mf-ahead',
      version: '1.5.0',
      current: false,
      misfit: expect.stringContaining('2.0.0'),
    }),
  );
});

test('the command takes a build as a desktop leaves it, signs in with a code, and names each mistake', async () => {
  put(
    'build/dist/remote.json',
    `\uFEFF${JSON.stringify(aRelease('mf-typed', '1.0.0').description)}\r\n`,
  );
  for (const file of ['entry.js', 'entry.js.br', '.DS_Store', 'Thumbs.db'])
    put(`build/dist/${file}`, '1');
  const remote = (words: string[], settings = {}) =>
    redoubt(
      {
        REDOUBT_PUBLIC_URL: `${server.url}/`,
        REDOUBT_EMAIL: OWNER.email,
        REDOUBT_PASSWORD: PASSWORD,
        ...settings,
      },
      ['remote', ...words],
    ).ended;
  const { secret } = await server.owner.post('/qrcode', { password: PASSWORD });
  const otp = server.code(secret);
  await server.owner.post('/verify_otp', { otp });
  await server.owner.post('/setup_mfa', { mfa_enabled: true, otp });
  server.advance(30_000);

  const build = join(packageRoot, 'build');
  expect(await remote(['publish', packageRoot])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no remote.json in/),
  });
  expect(await remote(['publish', build])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Give --otp/),
  });
  expect(await remote(['publish', build, '--otp', server.code(secret)])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^mf-typed 1.0.0 is in use/),
  });
  expect(
    (await remote(['list', 'mf-typed'], { REDOUBT_TOKEN: server.owner.token })).stdout,
  ).toMatch(/^REMOTE.*\nmf-typed +1.0.0 +in use +\S+ by .+\n$/);
});

test('files that were stored for a refused or repeated release, or left by a crash, do not stay', async () => {
  const db = server.database.unscoped;
  const empty = Buffer.alloc(0);
  const left = {
    name: 'mf-staged',
    version: 'staged 2020-01-01 x',
    path: 'a.js',
    content: empty,
    brotli: empty,
    gzip: empty,
  };
  await db.insertInto('remote_files').values(left).execute();
  await Promise.all([publish('mf-staged', '1.0.0'), publish('mf-staged', '1.0.0')]);
  await expect(publish('mf-staged', '1.0.0', {}, '// other')).rejects.toThrow('never changes');
  await expect(publish('mf-staged', '2.0.0', { contract: '^99.0.0' })).rejects.toThrow(
    'does not fit',
  );
  const stored = db
    .selectFrom('remote_files')
    .select(['version', 'path'])
    .where('name', '=', 'mf-staged');
  expect(await stored.execute()).toEqual([{ version: '1.0.0', path: 'entry.js' }]);
});
