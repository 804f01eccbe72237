/** What the running agent does up to the handover, with orders that the real server never sends. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { upgradeOrder } from '@redoubt/shared-contracts/agent-upgrade';
import { AGENT_VERSION } from '../manifest';
import { linux } from '../platform/linux';
import { SUPERVISOR_PART } from '../platform/linux/version-folders';
import { PROGRAM_PART } from '../platform/version-folders';
import { ServerClient } from '../server/client';
import { PrivateFolder } from '../state/private-folder';
import { afterTest, scratchFolder } from '../testing/scratch';
import { Installation } from './installation';
import { Upgrader } from './upgrader';

const FILE = 'redoubt-agent-9.0-linux-any.tar.gz';

function archiveOf(files: Record<string, string>) {
  const folder = scratchFolder();
  fs.mkdirSync(join(folder, 'agent'));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), text);
  return execFileSync('tar', ['-cz', 'agent'], { cwd: folder });
}

const SOUND = { [PROGRAM_PART]: `console.log('9.0')`, [SUPERVISOR_PART]: 'true' };

/** An installation with a Node of its own, whose server has one archive and redirects all else to it. */
async function setUp(archive: Buffer, changes: object = {}) {
  const lib = scratchFolder();
  fs.mkdirSync(join(lib, 'old/node'), { recursive: true });
  const node = `#!/bin/sh\nexec '${process.execPath}' "$@"\n`;
  fs.writeFileSync(join(lib, 'old', linux.versions.nodePart), node, { mode: 0o755 });
  fs.symlinkSync('old', join(lib, 'current'));

  const tokens: unknown[] = [];
  const server = createServer(({ url, headers }, response) => {
    tokens.push(headers.authorization);
    if (url === `/downloads/${FILE}`) response.end(archive);
    else response.writeHead(302, { location: `/downloads/${FILE}` }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const handOver = jest.fn();
  const upgrader = new Upgrader(linux, {
    installation: new Installation(linux.versions, lib, 'old', process.ppid),
    timeoutSeconds: 60,
    stateDir: new PrivateFolder(linux.secrets, scratchFolder()),
    client: new ServerClient(address, 'credential'),
    drillKind: () => 'ransomware',
    attackedAt: () => -Infinity,
    isIdle: () => true,
    handOver,
    ...changes,
  });
  const sha256 = createHash('sha256').update(archive).digest('hex');
  const order = { version: '9.0', file: FILE, sha256, bytes: archive.length };
  const run = (more = {}) => upgrader.run('id', upgradeOrder.parse({ ...order, ...more }));
  return { lib, run, handOver, tokens };
}

test('of two at once the second fails, and an archive without Node keeps the present one', async () => {
  const { lib, run, handOver, tokens } = await setUp(archiveOf(SOUND));
  const first = run();
  await expect(run()).rejects.toThrow('Another upgrade is under way.');
  await first;
  expect(handOver).toHaveBeenCalledTimes(1);
  const nodeOf = (link: string) => fs.statSync(join(lib, link, linux.versions.nodePart)).ino;
  expect([nodeOf('next'), tokens]).toEqual([nodeOf('current'), [undefined]]);
});

test('the present version needs nothing, and no order can name an address or a path', async () => {
  const { run, tokens } = await setUp(archiveOf(SOUND));
  expect(await run({ version: AGENT_VERSION })).toContain('already runs');
  for (const file of [`http://127.0.0.1/${FILE}`, `../${FILE}`, `redoubt-agent-/../${FILE}`])
    expect(() => run({ file })).toThrow('file');
  expect(tokens).toEqual([]);
});

test.each([
  ['is older than', SOUND, { version: '1.0' }],
  ['The SHA-256 of', SOUND, { sha256: '0'.repeat(64) }],
  ['is larger than the 10 bytes', SOUND, { bytes: 10 }],
  ['it answered HTTP 302', SOUND, { file: 'redoubt-agent-other.tar.gz' }],
  ['holds version "9.0", not 9.1', SOUND, { version: '9.1' }],
  ['Cannot unpack', undefined, {}],
  ['does not run on this host', { ...SOUND, [SUPERVISOR_PART]: 'if' }, {}],
])('an order that fails with "%s" leaves nothing behind', async (reason, files, changes) => {
  const { lib, run, handOver } = await setUp(files ? archiveOf(files) : Buffer.from('no archive'));
  await expect(run(changes)).rejects.toThrow(reason);
  expect(fs.readdirSync(lib)).toEqual(['current', 'old']);
  expect(handOver).not.toHaveBeenCalled();
});

test('an agent that could hold no drill downloads nothing', async () => {
  const { run, tokens } = await setUp(archiveOf(SOUND), { drillKind: () => undefined });
  await expect(run()).rejects.toThrow('could not pass a drill');
  expect(tokens).toEqual([]);
});
