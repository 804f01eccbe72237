import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../installation';
import { useServer } from '../../testing/harness';
import { listenOnLoopback } from '../../testing/ports';
import { scratchFolder } from '../../testing/run';
import { integrityOf } from './download';

const packageRoot = scratchFolder();
const offered = join(packageRoot, 'remote-kit/dist');
const server = useServer({}, { packageRoot });
const readJson = (...path: string[]) => JSON.parse(fs.readFileSync(join(...path), 'utf8'));
const refusal = (text: string) => ({ code: 1, output: expect.stringContaining(text) });

let home: string;
beforeEach(() => {
  home = scratchFolder();
  fs.rmSync(offered, { recursive: true, force: true });
  for (const path of ['remote-kit/dist', 'mf-orgs/dist/remote.json'])
    fs.cpSync(join(PACKAGE_ROOT, path), join(packageRoot, path), { recursive: true });
});

function remote(
  words: string[],
  cwd = home,
  program = join(PACKAGE_ROOT, 'server/dist/redoubt.mjs'),
) {
  return new Promise<{ code: unknown; output: string }>((resolve) =>
    execFile(
      process.execPath,
      [program, 'remote', ...words],
      { cwd, env: {} },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}
const create = (name: string, url = server.url) => remote(['create', name, '--server', url]);

test("the server's one-file command makes a repository that holds the kit, in an empty folder too", async () => {
  const program = join(scratchFolder(), 'redoubt.mjs');
  fs.writeFileSync(program, await (await fetch(`${server.url}/downloads/kit/redoubt.mjs`)).text());
  fs.mkdirSync(join(home, 'mf-hello'));
  expect(
    await remote(['create', 'mf-hello', '--server', `${server.url}/`], home, program),
  ).toMatchObject({ code: 0 });

  const manifest = readJson(home, 'mf-hello/package.json');
  expect(manifest).toMatchObject({
    name: 'mf-hello',
    redoubt: { server: server.url },
    devDependencies: { react: readJson(offered, 'index.json').shell.shared.react },
  });
  for (const { name, integrity } of readJson(offered, 'index.json').packages) {
    const path = manifest.devDependencies[name].replace('file:', '');
    expect(integrityOf(fs.readFileSync(join(home, 'mf-hello', path)))).toBe(integrity);
  }
  expect(fs.readFileSync(join(home, 'mf-hello/src/outline.ts'), 'utf8')).toContain(
    "path: '/hello'",
  );
  expect(fs.readdirSync(home)).toEqual(['mf-hello']);
});

test.each([
  ['Hello', '"Hello" cannot name a remote'],
  ['../hello', '"../hello" cannot name a remote'],
  ['orgs', 'has a remote named mf-orgs already'],
  ['users', 'Its route /users already belongs to mf-orgs'],
  ['docs', 'Its route /docs is reserved'],
])('the name %s is refused, and nothing is left', async (name, message) => {
  expect(await create(name)).toEqual(refusal(message));
  expect(fs.readdirSync(home)).toEqual([]);
});

test('of two at once, one makes the folder and the other is refused', async () => {
  const both = await Promise.all([create('hello'), create('hello')]);
  expect(both.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect(both).toContainEqual(refusal('hello exists already, and is not an empty folder'));
  expect(fs.readdirSync(home)).toEqual(['hello']);
});

test('a server that is older, is no console, or is gone is named as that', async () => {
  const older = createServer(({ url }, response) =>
    url === '/config.json'
      ? response.end(JSON.stringify({ console_version: '1.1.0', remotes: [] }))
      : response.writeHead(404).end(),
  );
  const url = `http://127.0.0.1:${await listenOnLoopback(older)}`;
  expect(await create('hello', url)).toEqual(refusal('runs Redoubt 1.1.0, which offers no kit'));
  expect(await create('hello', `${url}/other`)).toEqual(refusal('not as the console does'));
  await once(older.close(), 'close');
  expect(await create('hello', url)).toEqual(refusal(`${url} cannot be reached`));
  expect(fs.readdirSync(home)).toEqual([]);
});

test('a damaged tarball, and a template that leaves the folder, are refused', async () => {
  const index = readJson(offered, 'index.json');
  fs.appendFileSync(join(offered, index.packages[1].file), 'x');
  expect(await create('hello')).toEqual(refusal('arrived damaged'));
  fs.writeFileSync(
    join(offered, 'index.json'),
    JSON.stringify({ ...index, template: { '../../outside': '' } }),
  );
  expect(await create('hello')).toEqual(refusal('is not one that this command can read'));
  expect(fs.readdirSync(home)).toEqual([]);
});

test("update takes an upgraded server's kit, and keeps what the team added", async () => {
  expect(await remote(['update'])).toEqual(refusal("not a remote's own repository"));
  await create('hello');
  const folder = join(home, 'hello');
  expect((await remote(['update'], folder)).output).toContain('already');
  const before = readJson(folder, 'package.json');
  before.devDependencies.prettier = '^3.0.0';
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(before));

  const index = readJson(offered, 'index.json');
  const file = 'redoubt-shared-contracts-9.0.0-abc.tgz';
  fs.renameSync(join(offered, index.packages[0].file), join(offered, file));
  index.packages[0].file = file;
  index.dependencies.react = '99.0.0';
  fs.writeFileSync(join(offered, 'index.json'), JSON.stringify(index));

  expect((await remote(['update'], folder)).output).toContain('Run "npm install"');
  expect(readJson(folder, 'package.json').devDependencies).toEqual({
    ...before.devDependencies,
    '@redoubt/shared-contracts': `file:kit/${file}`,
    react: '99.0.0',
  });
  expect(fs.readdirSync(join(folder, 'kit')).sort()).toEqual(
    index.packages.map((each) => each.file).sort(),
  );
});
