import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import { DAY } from '../../core/time';
import { removeAbandonedParts } from '../../fleet/runtimes/parts';
import { AGENT_VERSION } from '../../installation';
import { redoubt } from '../../testing/command';
import { useServer } from '../../testing/harness';
import { aNodeProgram, tarOf, uploadRuntime } from '../../testing/rollouts';
import { scratchFolder } from '../../testing/run';
import { readNodeArchive } from './read-archive';

// Packing this machine's Node takes seconds, and is not the subject here.
jest.mock('../../fleet/downloads/runtime', () => ({ portableNode: () => undefined }));

const server = useServer();
const ARM64 = aNodeProgram('elf', 183);

const sha256 = (content: Buffer) => createHash('sha256').update(content).digest('hex');
const xz = (input: Buffer) => execFileSync('xz', ['-0'], { input, maxBuffer: Infinity });

function zipOf(files: Record<string, Buffer | string>) {
  const zip = new AdmZip();
  for (const [name, content] of Object.entries(files)) zip.addFile(name, Buffer.from(content));
  return zip.toBuffer();
}

/** Its name says nothing of what it is. */
function saved(content: Buffer | string) {
  const file = join(scratchFolder(), 'download (1)');
  writeFileSync(file, content);
  return file;
}

const official = (program: Buffer) =>
  tarOf({
    'node-v1/lib/node_modules/npm/LICENSE': "npm's licence",
    'node-v1/lib/node_modules/npm/bin/node': 'a script',
    'node-v1/bin/node': program,
    'node-v1/LICENSE': "Node's licence",
    'node-v1/README.md': randomBytes(5000),
  });

const runtime = (...words: string[]) =>
  redoubt(
    { ...server.storage, REDOUBT_PUBLIC_URL: server.url, REDOUBT_TOKEN: server.owner.token },
    ['runtime', ...words],
  ).ended;

test('system, processor and version are learned from the content, in each format', async () => {
  const s390x = aNodeProgram('elf', 0x1600, '20.0.0').fill(2, 5, 6);
  const archives: [Buffer, string][] = [
    [xz(await official(ARM64)), 'linux arm64 22.11.0'],
    [gzipSync(await official(aNodeProgram('mach-o', 0x100000c))), 'darwin arm64 22.11.0'],
    [await official(s390x), 'linux s390x 20.0.0'],
    [zipOf({ 'node-v1/node.exe': aNodeProgram('pe', 0x8664, '24.1.0') }), 'win32 x64 24.1.0'],
  ];
  for (const [archive, expected] of archives) {
    const { platform, architecture, version } = await readNodeArchive(saved(archive));
    expect(`${platform} ${architecture} ${version}`).toBe(expected);
  }
});

test('what is not Node, is too old, or is cut short is refused, with the cause', async () => {
  const tar = await official(ARM64);
  const zip = zipOf({ 'node-v1/node.exe': aNodeProgram('pe', 0x8664) });
  const musl = Buffer.from(ARM64);
  musl.write('/lib/ld-musl-aarch64.so.1', 600);
  const refused: [Buffer | string, string][] = [
    ['', 'it is empty'],
    ['<html>Not found</html>', 'not a .tar.xz, .tar.gz or .zip'],
    [ARM64, 'not a .tar.xz, .tar.gz or .zip'],
    [await tarOf({ 'node-v1/src/node.cc': 'source' }), 'neither bin/node nor node.exe'],
    [await official(Buffer.from('#!/bin/sh\n')), 'not a program'],
    [await official(ARM64.subarray(0, 5000)), 'not a release of Node'],
    [
      await official(aNodeProgram('elf', 183, '18.20.4')),
      'it has Node 18.20.4, and the agent needs 20',
    ],
    [await official(aNodeProgram('elf', 8)), 'unknown processor'],
    [await official(musl), 'musl'],
    [await tarOf({ 'a/bin/node': ARM64, 'b/bin/node': ARM64 }), 'more than one Node'],
    [tar.subarray(0, 50_000), 'cut short'],
    ...[xz(tar), gzipSync(tar), zip].flatMap((whole): [Buffer, string][] => [
      [whole.subarray(0, 200), 'cut short'],
      [whole.subarray(0, -4), 'cut short'],
      [Buffer.from(whole).fill(7, 150, 160), 'damaged'],
    ]),
  ];
  for (const [content, cause] of refused)
    await expect(readNodeArchive(saved(content))).rejects.toThrow(cause);
});

test('a running server offers what is added at once, until it is removed', async () => {
  // Large enough for several parts.
  const program = Buffer.concat([ARM64, randomBytes(1_200_000)]);
  const archive = xz(await official(program));
  const file = saved(archive);
  expect(await runtime('add', file, '--sha256', 'abc')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not abc'),
  });
  await server.owner.post(
    '/runtimes',
    await uploadRuntime(server, { 'node/node': aNodeProgram('elf', 183, '20.1.0') }),
  );
  const added = await runtime('add', file);
  expect(added.stdout).toContain('Added Node 22.11.0 for Linux on arm64, in place of 20.1.0.');
  expect(added.stdout).toContain(sha256(archive));
  expect((await runtime('add', file)).stdout).toContain('Nothing was changed');
  const windows = saved(zipOf({ 'node-v1/node.exe': aNodeProgram('pe', 0xaa64) }));
  expect((await runtime('add', windows)).stdout).toContain(
    'There is no agent for Windows on arm64',
  );

  const name = `redoubt-agent-${AGENT_VERSION}-linux-arm64.tar.gz`;
  const download = (path: string) => fetch(`${server.url}/downloads/${path}`);
  const input = Buffer.from(await (await download(name)).arrayBuffer());
  expect((await server.owner.get('/downloads')).archives).toMatchObject([
    {
      name,
      architecture: 'arm64',
      node_version: '22.11.0',
      bytes: input.length,
      sha256: sha256(input),
    },
    { architecture: null },
  ]);
  expect(await (await download('SHA256SUMS')).text()).toContain(`${sha256(input)}  ${name}\n`);
  const tar = (...words: string[]) => execFileSync('tar', words, { input, maxBuffer: Infinity });
  expect(String(tar('-tzv'))).toMatch(
    /redoubt-agent\.cjs\n[^]*install\.sh\n-rwxr-xr-x .* node\/node\n/,
  );
  expect(sha256(tar('-xzO', 'node/node'))).toBe(sha256(program));
  expect(String(tar('-xzO', 'node/LICENSE'))).toBe("Node's licence");

  expect((await runtime('list')).stdout).toMatch(
    /linux-arm64 +22.11.0 +offered.*\nwin32-arm64 .* no agent/,
  );
  expect((await runtime('remove', 'linux-x64')).stderr).toContain(
    'Choose one of linux-arm64, win32-arm64',
  );
  expect(await runtime('remove', 'linux-arm64')).toMatchObject({ code: 0 });
  expect((await download(name)).status).toBe(404);
  const trail = await server.owner.get('/audit_logs?log_type=release_update');
  expect(trail[0]).toMatchObject({ action: 'runtime.removed' });
}, 900_000);

test('the server takes nothing but Node, and keeps no upload that came to nothing', async () => {
  const parts = (id: string) =>
    server.database.unscoped
      .selectFrom('runtime_parts')
      .select('number')
      .where('runtime_id', '=', id)
      .execute();
  const more = await uploadRuntime(server, { 'node/node': ARM64, 'agent/redoubt-agent.cjs': 'x' });
  expect(await server.owner.refusal('POST', '/runtimes', more)).toMatchObject({
    status: 400,
    message: expect.stringContaining('it holds agent/redoubt-agent.cjs'),
  });
  expect(await parts(more.upload_id)).toEqual([]);

  const [used, abandoned] = [
    await uploadRuntime(server, { 'node/node': ARM64 }),
    await uploadRuntime(server, { 'node/node': ARM64 }),
  ];
  const { runtime: first } = await server.owner.post('/runtimes', used);
  expect(await server.owner.post('/runtimes', used)).toEqual({ runtime: first, replaced: null });
  server.advance(2 * DAY);
  await removeAbandonedParts(server.running.services);
  expect([await parts(used.upload_id), await parts(abandoned.upload_id)]).toEqual([
    [{ number: 1 }],
    [],
  ]);
});
