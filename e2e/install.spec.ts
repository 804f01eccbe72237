import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { httpsInFront, proxyTo } from '../agent/src/testing/network';
import { cleanUpAfterTest } from '../agent/src/testing/scratch';
import { findProgram } from '../tooling/programs';
import { expect, test } from './fixtures';
import { fill, openSignedIn, press } from './page-actions';
import { installAgent } from './world/install';

test.afterEach(cleanUpAfterTest);

const download = async (url: string) => Buffer.from(await (await fetch(url)).arrayBuffer());

test("the page's command installs an agent that needs no Node, which upgrades and uninstalls", async ({
  page,
  world,
  owner,
}) => {
  test.slow();
  const provider = await owner.call('POST', '/organization', {
    organization_name: 'Their provider',
    organization_type: 'mssp',
  });
  const client = await owner.call('POST', '/organization', {
    organization_name: 'Installers',
    managed_by: provider.entity_id,
  });
  await openSignedIn(page, `${world.url}/downloads?org=${provider.entity_id}`);
  await page.getByLabel('Customer', { exact: true }).selectOption('Installers');
  await page.getByLabel('Allow upgrades').check();
  await page.getByLabel('How to run it').selectOption('As a service');
  await fill(page, { 'Folder to watch': '~/redoubt-trial', Tags: 'Web, eu west' });
  await press(page, 'Create the command');
  const figure = (name: string) => page.getByRole('figure', { name, exact: true }).textContent();
  // As in a company's network: a private authority, as Windows exports it, and a proxy with a login.
  const front = await httpsInFront(Number(new URL(world.url).port), 'console.example');
  const proxy = await proxyTo(front.port, 'agent:secret');
  const agent = await installAgent(
    world,
    `${await figure('Install command')} --server https://console.example --ca-file ${front.folder}/ca.cer --proxy http://agent:secret@127.0.0.1:${proxy.port}`,
  );
  fs.rmSync(join(front.folder, 'ca.cer'));
  expect(new Set(proxy.asked)).toEqual(new Set(['console.example:443']));
  await expect(page.getByRole('status', { name: 'New agents' })).toContainText('has connected');

  const archive = page.getByRole('link', { name: `linux-${process.arch}.tar.gz` });
  const bytes = await download(await archive.getAttribute('href'));
  expect(await figure(`SHA-256 for ${process.arch}`)).toBe(
    createHash('sha256').update(bytes).digest('hex'),
  );
  const { prefix } = agent;
  expect(fs.readlinkSync(`/proc/${agent.pid()}/exe`)).toBe(
    fs.realpathSync(`${prefix}/lib/redoubt-agent/current/node`) + '/node',
  );
  await agent.kill();
  await agent.startAgain();

  const setup = (options: string) => agent.run(`'${prefix}/bin/redoubt-agent-setup' ${options}`);
  const [id, pid] = [agent.id(), agent.pid()];
  expect(await setup('--foreground').succeeds()).toContain('Nothing was changed');
  expect(agent.pid()).toBe(pid);
  await setup('--foreground --force').prints(/^Installed agent [^]*^Watching .*redoubt-trial/m);
  expect([agent.id(), agent.pid() === pid]).toEqual([id, false]);

  await setup('--uninstall').succeeds();
  expect(execFileSync('find', [prefix, '-type', 'f'], { encoding: 'utf8' })).toBe('');
  expect(await owner.in(client).call('GET', '/agents')).toMatchObject([
    {
      entity_id: id,
      status: 'stopped',
      tags: ['eu west', 'web'],
      commands: expect.arrayContaining(['upgrade']),
    },
  ]);
});

/** Stands in for systemd, which tests cannot run: it notes each call, and starts what the unit names. */
const SYSTEMCTL = `#!/bin/sh
echo "$*" >>"$HOME/calls"
[ "$1" = start ] || exit 0
eval "exec $(sed -n 's/^ExecStart=//p' "$HOME/units/$2")" </dev/null >>"$HOME/journal" 2>&1 &
`;

test('from a mirror, the installer checks the sum, writes a sound unit, and survives mistakes', async ({
  world,
  owner,
}) => {
  const { entity_id } = await owner.createOrganization('Mirrored');
  const key = await owner.call('POST', `/organization/${entity_id}/api_keys`, { label: 'Rollout' });
  const sums = String(await download(`${world.url}/downloads/SHA256SUMS`));
  const [line, name] = /^\w+ +(.*-any\.tar\.gz)$/m.exec(sums);
  const intact = await download(`${world.url}/downloads/${name}`);
  const files = { '/SHA256SUMS': `${line}\r\n`, [`/${name}`]: intact.subarray(0, -1) };
  const mirror = createServer(({ url }, response) => response.end(files[url])).listen(
    0,
    '127.0.0.1',
  );
  await once(mirror, 'listening');

  const home = fs.mkdtempSync(join(world.home, 'host-'));
  for (const folder of ['units', 'tools', "it's mine"]) fs.mkdirSync(join(home, folder));
  fs.writeFileSync(join(home, 'tools/systemctl'), SYSTEMCTL, { mode: 0o755 });
  const read = (path: string) => fs.readFileSync(join(home, path), 'utf8');
  const run = (words: string) =>
    world.run(words, { HOME: home, PATH: `${home}/tools:${process.env.PATH}` }, home);
  const from = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`;
  const install = (more = '') =>
    run(`curl -fsS ${world.url}/downloads/install.sh | sh -s -- --server ${world.url}/ --from=${from} \
      --key ${key.secret} --watch "it's mine" --prefix 'a prefix' --unit-dir units ${more}`);
  const status = () =>
    run(`'a prefix/bin/redoubt-agent' status --state-dir 'a prefix/var/redoubt-agent'`);
  async function expectRefusal(more: string, message: RegExp) {
    const refused = install(more);
    expect([await refused.ended, refused.output]).toEqual([1, expect.stringMatching(message)]);
  }

  try {
    await expectRefusal('', /SHA-256 of .* Nothing was changed/);
    await expectRefusal(`--from ${from.replace('127.0.0.1', '127.1')}`, /is not HTTPS/);
    await expectRefusal('--wach x', /Unknown option --wach/);
    expect(fs.existsSync(join(home, 'a prefix'))).toBe(false);

    files[`/${name}`] = intact;
    await install().succeeds();
    expect(await install().succeeds()).toContain('Nothing was changed');
    expect(read('calls').replaceAll(' redoubt-agent.service', '')).toBe(
      'daemon-reload\nenable --quiet\nstart\n',
    );
    if (process.env.CI || findProgram('systemd-analyze')) {
      const check = spawnSync('systemd-analyze', [
        'verify',
        join(home, 'units/redoubt-agent.service'),
      ]);
      expect([check.status, String(check.stderr)]).toEqual([
        0,
        expect.not.stringContaining('redoubt'),
      ]);
    }
    expect(spawnSync('grep', ['-r', key.secret, home]).status).toBe(1);

    await expectRefusal('--watch absent', /absent does not exist[^]*left as it was/);
    expect(await status().ended).toBe(0);
    expect(read('a prefix/etc/redoubt-agent/options')).toBe(
      `--server=${world.url}/\n--watch=${home}/it's mine\n`,
    );

    expect(await run(`'a prefix/bin/redoubt-agent-setup' --no-service`).succeeds()).toContain(
      'No service',
    );
    expect(fs.readdirSync(join(home, 'units'))).toEqual([]);
    await expect
      .poll(() => read('a prefix/var/redoubt-agent.log'))
      .toContain(`Watching ${home}/it's mine`);

    const api = owner.in({ entity_id });
    const [revoked] = await api.call('GET', '/agents');
    await api.call('PUT', '/agents', { entity_id: revoked.entity_id, revoked: true });
    await expect.poll(() => status().ended).toBe(1);
    await expectRefusal('--no-service', /revoked[^]*give it a new --key[^]*left as it was\.\n$/);
    const fresh = await owner.call('POST', `/organization/${entity_id}/api_keys`, { label: 'New' });
    expect(await install(`--no-service --key ${fresh.secret}`).succeeds()).toMatch(
      /now a new agent[^]*The agent is running/,
    );
    expect(await api.call('GET', '/agents/count?status=online')).toEqual({ total: 1 });
  } finally {
    mirror.close();
    await run(`'a prefix/bin/redoubt-agent' stop --state-dir 'a prefix/var/redoubt-agent'`).ended;
  }
});
