/** Other releases of the agent, made from the last build: older ones to install, and broken ones to offer. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { AGENT_VERSION } from '../manifest';
import { REPOSITORY } from './programs';
import { afterTest, scratchFolder } from './scratch';

export const INSTALLER = join(REPOSITORY, 'server/src/fleet/downloads/install.sh');
export const OLD_VERSION = '1.3.9.0';

const PROGRAM = 'redoubt-agent.cjs';
const on = (command: string, code: string) => `if (process.argv[2] === '${command}') { ${code} }`;

/** Each is run before the agent's own code. */
const FAULTS = {
  none: '',
  'does not load': `throw new TypeError('this build is broken');`,
  crashes: on('run', `throw new Error('this build is broken');`),
  'exits quietly': on('run', 'process.exit(0);'),
  hangs: on('run', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000);'),
  'cannot reach the server': on(
    'run',
    `require('node:net').connect = () => { throw new Error('this build is broken'); };`,
  ),
  'ends while it enrols': on('enroll', `if (!process.argv.includes('--check')) process.exit(9);`),
  'fails its drill': on('drill', `console.error('Not detected.'); process.exit(1);`),
  'never ends its drill': on('drill', 'setTimeout(() => undefined, 120_000); return;'),
};
export type Fault = keyof typeof FAULTS;

export function writeAgent(folder: string, version: string, fault: Fault) {
  const built = join(REPOSITORY, 'agent/dist');
  const text = fs.readFileSync(join(built, PROGRAM), 'utf8').replace(/^#!.*\n/, '');
  if (!text.includes(`"${AGENT_VERSION}"`)) throw new Error('Build the agent first.');
  fs.cpSync(built, folder, { recursive: true });
  fs.writeFileSync(
    join(folder, PROGRAM),
    `${FAULTS[fault]}\n${text.replaceAll(`"${AGENT_VERSION}"`, `"${version}"`)}`,
  );
}

/** Serves an older agent for the installer's `--from` until the test ends. Resolves to the address. */
export async function mirrorOfOldAgent({ withNode = false } = {}) {
  const folder = scratchFolder();
  writeAgent(join(folder, 'agent'), OLD_VERSION, 'none');
  fs.copyFileSync(INSTALLER, join(folder, 'install.sh'));
  if (withNode) fs.cpSync(fs.realpathSync(process.execPath), join(folder, 'node/node'));
  const archive = execFileSync('sh', ['-c', 'tar -c * | gzip -1'], {
    cwd: folder,
    maxBuffer: Infinity,
  });
  const name = `redoubt-agent-${OLD_VERSION}-linux-${withNode ? process.arch : 'any'}.tar.gz`;
  const files: Record<string, string | Buffer> = {
    '/SHA256SUMS': `${createHash('sha256').update(archive).digest('hex')}  ${name}\n`,
    [`/${name}`]: archive,
  };
  const mirror = createServer(({ url }, response) => response.end(files[url!]));
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => mirror.close());
  return `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`;
}

/**
 * The built product in `root`, with an agent of its own. A server that is started from `bundle` packs
 * that agent, so `offer` changes its archives while it runs.
 */
export function scratchPackage(root: string) {
  fs.cpSync(join(REPOSITORY, 'server/dist'), join(root, 'server/dist'), { recursive: true });
  for (const name of fs.readdirSync(REPOSITORY)) {
    if (/^(mf-.*|shell|node_modules|package\.json)$/.test(name))
      fs.symlinkSync(join(REPOSITORY, name), join(root, name));
  }
  let offered: Fault | undefined;
  function offer(fault: Fault) {
    if (fault !== offered) writeAgent(join(root, 'agent/dist'), AGENT_VERSION, fault);
    offered = fault;
  }
  offer('none');
  return { bundle: join(root, 'server/dist/redoubt.mjs'), offer };
}
