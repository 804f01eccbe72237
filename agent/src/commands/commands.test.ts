/** The built agent against the built server: what the console can have it do, and over what links. */
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { blockRuleset } from '../platform/linux/block-ruleset';
import { statusOf } from '../platform/linux/proc';
import { ruleset } from '../platform/linux/ruleset';
import { runTool } from '../testing/daemon';
import { isRootOutsideContainer } from '../testing/kernel';
import { canMakeNamespaces, httpsInFront, privateNetwork, proxyTo } from '../testing/network';
import { testIf } from '../testing/preconditions';
import { startNode } from '../testing/programs';
import { useBuiltPrograms } from '../testing/real-server';
import { hasSamba, startSamba } from '../testing/samba';
import { afterTest, eventually, scratchFolder, writeDocuments } from '../testing/scratch';

const built = useBuiltPrograms();
const { server } = built;
const serverPort = () => Number(new URL(server.url).port);

async function newHost(enter: string[] = []) {
  const customer = await server.addCustomer();
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const state = join(home, 'state');
  const environment = { HOME: home, NODE_OPTIONS: '' };
  function start(command: string, ...flags: string[]) {
    const words = [built.agent, command, '--state-dir', state, ...flags];
    const program = startNode(words, environment, undefined, enter);
    afterTest(() => program.stop('SIGKILL'));
    return program;
  }
  async function run(...flags: string[]) {
    const agent = start(
      'run',
      '--server',
      server.url,
      '--key',
      customer.key,
      '--watch',
      folder,
      ...flags,
    );
    await agent.prints(/^Watching /m);
    return agent;
  }
  const row = async () => (await customer.agents())[0];
  const command = async (command_type: string, data?: object) =>
    customer.command((await row()).entity_id, { command_type, data } as never);
  return { customer, environment, home, folder, state, start, run, row, command };
}

test('a process is suspended, resumed and killed, and a reused id is never hit', async () => {
  const { run, row, command } = await newHost();
  const agent = await run();
  const sleeper = spawn('sleep', ['600']);
  afterTest(() => sleeper.kill('SIGKILL'));
  await once(sleeper, 'spawn');
  const target = { pid: sleeper.pid, start_time: statusOf(sleeper.pid).start_time };

  expect(await command('kill', { ...target, start_time: '1' })).toMatchObject({
    state: 'failed',
    result: `Process ${target.pid} has already ended.`,
  });
  expect(await command('suspend', target)).toMatchObject({ state: 'done' });
  await eventually(() => expect(statusOf(target.pid).stopped).toBe(true));
  await agent.stop('SIGKILL');
  await run();
  expect((await row()).suspended_processes).toMatchObject([{ ...target, name: 'sleep' }]);

  expect(await command('resume', target)).toMatchObject({ state: 'done' });
  expect([statusOf(target.pid).stopped, (await row()).suspended_processes]).toEqual([false, []]);
  expect(await command('kill', target)).toMatchObject({ state: 'done' });
  await eventually(() => expect(sleeper.signalCode).toBe('SIGKILL'));
});

test('settings, diagnostics, a drill and a restart each end with their result', async () => {
  const { customer, state, run, row, command } = await newHost();
  const agent = await run();
  expect((await row()).commands).not.toContain('isolate');

  expect(await command('setting', { key: 'sensitivity', value: 'high' })).toMatchObject({
    state: 'done',
  });
  const saved = (file: string) => JSON.parse(fs.readFileSync(join(state, file), 'utf8'));
  expect(saved('policy.json')).toMatchObject({ sensitivity: 'high' });

  const { output } = await command('collect_diagnostics');
  expect(output).toMatchObject({
    agent: { pid: agent.child.pid },
    policy: { sensitivity: 'high' },
  });
  expect(JSON.stringify(output)).not.toContain(saved('agent.json').enrollment.credential);

  expect(await command('restart')).toMatchObject({ state: 'done' });
  await agent.prints(/^Restarting[^]*^Watching /m);
  expect(await command('run_drill')).toMatchObject({
    state: 'done',
    result: expect.stringMatching(/^Detected/),
  });
  expect(await customer.groups()).toMatchObject([{ drill: true }]);
  expect(await customer.agents()).toMatchObject([{ cloned: false, policy_applied: true }]);
  expect(agent.output().match(/^Restarting/gm)).toHaveLength(1);
});

test('a command waits for an agent that is away; a service exits to restart, and for good when revoked', async () => {
  const { customer, state, start, run, row } = await newHost();
  expect((await start('enroll', '--server', server.url, '--key', customer.key).ended).code).toBe(0);
  await (await run()).stop();
  const { entity_id } = await row();
  const restart = await customer.send(entity_id, { command_type: 'restart' });
  expect((await start('run', '--service', '--watch', join(state, '..')).ended).code).toBe(75);

  const agent = await run('--service');
  expect(await customer.endOf(restart)).toMatchObject({ state: 'done' });
  await customer.call('PUT', '/agents', { entity_id, revoked: true });
  expect(await agent.ended).toEqual({ code: 77, output: expect.stringContaining('revoked') });
});

test('a crash is reported at once with its stack, a kill at the next start, and a clean stop never', async () => {
  const { customer, environment, home, run, row } = await newHost();
  const fault = join(home, 'fault.js');
  fs.writeFileSync(
    fault,
    `process.on('SIGUSR2', async function planted() { throw new Error('Boom'); });`,
  );
  environment.NODE_OPTIONS = `--require ${fault}`;
  const crashes = () => customer.call('GET', '/crash_logs');
  const exception = {
    cause: 'exception',
    message: 'Error: Boom',
    stack: expect.stringContaining('planted'),
  };

  await (await run()).stop();
  expect((await (await run()).stop('SIGUSR2')).code).toBe(1);
  expect(await crashes()).toMatchObject([exception]);
  await (await run()).stop('SIGKILL');
  await run();
  await eventually(async () =>
    expect(await crashes()).toMatchObject([{ cause: 'unclean_exit' }, exception]),
  );
  expect(await row()).toMatchObject({ unseen_crash_logs: 2, status: 'online' });

  await eventually(async () => {
    const [latest] = await customer.call('GET', '/performance-metrics');
    expect(latest.agent_memory).toBeGreaterThan(10_000_000);
    expect(latest.host_memory).toBeGreaterThan(0);
    expect(latest).toMatchObject({ event_rate: expect.any(Number), host_cpu: expect.any(Number) });
  });
});

test('a copied machine becomes an agent of its own, and stays that one', async () => {
  const { customer, home, state, run } = await newHost();
  await (await run()).stop();
  const copy = ['--state-dir', join(home, 'copy')];
  fs.cpSync(state, copy[1], { recursive: true });
  await run();
  const clone = await run(...copy);
  await clone.prints(/is now an agent of its own[^]*^Watching /m);
  await clone.stop();
  const again = await run(...copy);

  const agents = await customer.agents();
  expect(agents).toMatchObject(Array(2).fill({ cloned: true, status: 'online' }));
  const { entity_id } = agents.find(({ clone_of }) => clone_of);
  const { output } = await customer.command(entity_id, { command_type: 'collect_diagnostics' });
  expect(output).toMatchObject({ agent: { pid: again.child.pid } });
});

test('HTTPS with a private authority works through a proxy, and each mistake is named', async () => {
  const { customer, start, run, command } = await newHost();
  const front = await httpsInFront(serverPort(), 'console.example');
  const proxy = await proxyTo(front.port, 'agent:p@ss');
  const flags = (changes: object = {}) =>
    Object.entries({
      '--server': 'https://console.example',
      '--proxy': `agent:p%40ss@127.0.0.1:${proxy.port}`,
      '--ca-file': join(front.folder, 'ca.cer'),
      ...changes,
    }).flat();

  for (const [changes, message] of [
    [{ '--ca-file': '' }, /not trusted here.*--ca-file/],
    [{ '--ca-file': join(front.folder, 'ca.key') }, /is not a certificate/],
    [{ '--server': `https://127.0.0.1:${front.port}`, '--proxy': '' }, /does not match/],
    [{ '--proxy': `agent:wrong@127.0.0.1:${proxy.port}` }, /proxy .*user name and password/],
  ] as const) {
    const { code, output } = await start('enroll', '--key', customer.key, ...flags(changes)).ended;
    expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(message) });
  }
  await run(...flags({ '--ca-file': join(front.folder, 'ca.pem') }));
  const { output } = await command('collect_diagnostics');
  expect(output.server).toEqual({
    address: 'https://console.example',
    proxy: `127.0.0.1:${proxy.port}`,
  });
  expect(new Set(proxy.asked)).toEqual(new Set(['console.example:443']));
});

// It takes root and nftables, which CI has. Nothing here touches this machine's own network.
testIf(canMakeNamespaces)(
  'isolation leaves only the server in reach, outlasts the agent, and ends by itself',
  async () => {
    const { host, outside } = await privateNetwork(serverPort());
    const { start, run, row, command } = await newHost(host.enter);
    const flags = ['--server', 'http://192.0.2.1', '--allow-plain-http', '--allow-isolation'];
    const isOpen = () => eventually(() => expect(host.reaches('192.0.2.3:81')).toBe(true));
    const first = await run(...flags);
    await isOpen();
    await eventually(() => expect(outside.reaches('192.0.2.2:81')).toBe(true));

    expect(await command('isolate', { minutes: 10080 })).toMatchObject({ state: 'done' });
    expect((await row()).isolated_until).not.toBeNull();
    expect([host.reaches('192.0.2.1:81'), outside.reaches('192.0.2.2:81')]).toEqual([false, false]);
    await eventually(() => expect(host.reaches('127.0.0.1:81')).toBe(true));
    await first.stop('SIGKILL');
    expect(host.reaches('192.0.2.3:81')).toBe(false);

    // What a reboot does.
    host.run('nft flush ruleset');
    await run(...flags);
    expect(host.reaches('192.0.2.3:81')).toBe(false);
    expect(await command('release')).toMatchObject({ state: 'done', result: 'Released.' });
    expect([(await row()).isolated_until, host.run('nft list ruleset')]).toEqual([null, '']);
    await isOpen();

    await command('isolate');
    expect((await start('release').ended).output).toBe('Released.\n');
    await eventually(async () => expect((await row()).isolated_until).toBeNull());

    host.run('cat | nft -f -', ruleset({ addresses: ['192.0.2.1', '2001:db8::1'], port: 80 }, 1));
    await isOpen();
    expect(host.run('nft list ruleset')).toContain('@isolated drop');
  },
  900_000,
);

testIf(canMakeNamespaces)(
  'a block drops one address, spares the server, is apart from isolation, and ends by itself',
  async () => {
    const { host, outside } = await privateNetwork(serverPort());
    outside.run('ip address add 2001:db8::3/64 dev wire nodad');
    host.run('ip address add 2001:db8::2/64 dev wire nodad');
    const { start, run, row, command } = await newHost(host.enter);
    const flags = ['--server', 'http://192.0.2.1', '--allow-plain-http'];
    const getsIn = (from: string) => {
      const to = from.includes(':') ? '[2001:db8::2]' : '192.0.2.2';
      const line = `curl -gs --connect-timeout 0.5 --interface ${from} '${to}:81' || true`;
      return outside.run(line) === 'hello';
    };
    const isOpenTo = (from: string) => eventually(() => expect(getsIn(from)).toBe(true));
    const blocked = async () => (await row()).blocked_addresses.map(({ address }) => address);

    const unpermitted = await run(...flags);
    await expect(command('block_address', { address: '192.0.2.3' })).rejects.toThrow(
      '--allow-isolation',
    );
    await unpermitted.stop();
    const first = await run(...flags, '--allow-isolation');
    for (const from of ['192.0.2.3', '2001:db8::3']) await isOpenTo(from);

    expect(
      await command('block_address', { address: '::ffff:192.0.2.3', minutes: 10080 }),
    ).toMatchObject({
      state: 'done',
      result: 'Blocked 192.0.2.3 for 10080 minutes.',
    });
    expect(getsIn('192.0.2.3')).toBe(false);
    await isOpenTo('192.0.2.1');
    expect(await command('block_address', { address: '192.0.2.2' })).toMatchObject({
      state: 'failed',
      result: "192.0.2.2 is this host's own address.",
    });
    // The second is the server's own address.
    for (const address of ['2001:db8::3', '192.0.2.1']) await command('block_address', { address });
    await command('isolate');
    await command('release');
    expect(await blocked()).toEqual(['192.0.2.3', '2001:db8::3', '192.0.2.1']);
    await first.stop('SIGKILL');
    expect([getsIn('192.0.2.1'), getsIn('2001:db8::3')]).toEqual([false, false]);

    // What a reboot does.
    host.run('nft flush ruleset');
    await run(...flags, '--allow-isolation');
    await eventually(() => expect(getsIn('192.0.2.3')).toBe(false));
    expect((await command('unblock_address', { address: '192.0.2.3' })).result).toBe(
      'Unblocked 192.0.2.3.',
    );
    await isOpenTo('192.0.2.3');
    expect(await blocked()).toEqual(['2001:db8::3', '192.0.2.1']);
    expect((await start('release').ended).output).toBe('No address is blocked any more.\n');
    await eventually(async () => expect(await blocked()).toEqual([]));
    expect(host.run('nft list ruleset')).toBe('');

    host.run('cat | nft -f -', blockRuleset([{ address: '192.0.2.3', seconds: 1 }], 80));
    await isOpenTo('192.0.2.3');
    expect(host.run('nft list ruleset')).toContain('@blocked4');
  },
  900_000,
);

testIf(() => isRootOutsideContainer() && hasSamba())(
  "a Samba client's attack is one alert, and the client is kept out until it is resumed",
  async () => {
    const { customer, folder, home, run, row, command } = await newHost();
    const documents = writeDocuments(folder, 3);
    fs.writeFileSync(join(home, 'noise'), randomBytes(5000));
    const samba = await startSamba(folder);
    afterTest(samba.stop);
    await run();
    await command('alert_only_mode', { value: false });

    // Whether the last session ends or is suspended first, the client is stopped.
    const client = samba.client({ user: 'daemon' });
    for (const n of documents.keys()) {
      const session = runTool([...client, '-c', `put ${home}/noise doc${n}.txt`]).catch(() => 0);
      if (n < 2) await session;
    }
    const remote_client = { address: '127.0.0.1', user: 'daemon' };
    await eventually(async () =>
      expect((await row()).stopped_clients).toMatchObject([remote_client]),
    );
    const again = spawn(client[0], client.slice(1), { stdio: ['pipe', 'ignore', 'ignore'] });
    afterTest(() => again.kill('SIGKILL'));
    await eventually(async () =>
      expect(await customer.groups()).toMatchObject([
        { remote_client, count: 2, file_count: 3, response: { action: 'suspended' } },
      ]),
    );

    expect(await command('suspend', statusOf(samba.pid))).toMatchObject({
      state: 'failed',
      result: expect.stringContaining("is a file server's listener"),
    });
    expect((await command('resume_client', remote_client)).result).toMatch('may connect again');
    await runTool([...client, '-c', 'mkdir allowed']);
    expect(await row()).toMatchObject({ stopped_clients: [], suspended_processes: [] });
  },
);
