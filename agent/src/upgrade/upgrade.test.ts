/** Installed agents of an older version, against the built server and the archives that it packs. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { AGENT_VERSION } from '../manifest';
import { linux } from '../platform/linux';
import { statusOf } from '../platform/linux/proc';
import { lockRestores } from '../restore/restore-lock';
import { Spool } from '../spool/spool';
import { PrivateFolder } from '../state/private-folder';
import { snapshot, writeReports } from '../testing/guarded-host';
import { installOldAgent, scratchHost, type InstalledHost } from '../testing/installed-agent';
import { testWithKernel } from '../testing/kernel';
import { childrenOf } from '../testing/process-tree';
import { RealServer } from '../testing/real-server';
import { OLD_VERSION, scratchPackage, type Fault } from '../testing/releases';
import { afterTest, ENCRYPT, eventually, shell, temporaryFolder } from '../testing/scratch';

jest.setTimeout(900_000);

const root = temporaryFolder();
const product = scratchPackage(root);
const server = new RealServer(join(root, 'data'), product.bundle);
beforeAll(() => server.start());
afterAll(async () => {
  await server.stop();
  fs.rmSync(root, { recursive: true });
});

type Customer = Awaited<ReturnType<typeof server.addCustomer>>;

async function oldAgent(options?: Parameters<typeof installOldAgent>[2], existing?: Customer) {
  const customer = existing ?? (await server.addCustomer());
  const host = await installOldAgent(server.url, customer.key, options);
  const id = host.id();
  function send(fault: Fault) {
    product.offer(fault);
    return customer.send(id, { command_type: 'upgrade' });
  }
  const upgrade = async (fault: Fault = 'none') => customer.endOf(await send(fault));
  /** It is the customer's only agent, and nothing of another version is left. */
  async function expectRunning(version: string) {
    await host.watching();
    expect(await customer.agents()).toMatchObject([
      { entity_id: id, version, status: 'online', cloned: false },
    ]);
    expect((await host.agent('--version')).output).toBe(`${version}\n`);
    expect(fs.readdirSync(host.lib)).toEqual([expect.stringContaining(version), 'current']);
  }
  return { customer, host, id, send, upgrade, expectRunning };
}

const failed = (result: RegExp) => ({ state: 'failed', result: expect.stringMatching(result) });

const onTrial = (host: InstalledHost) =>
  eventually(async () => {
    const { pid } = await host.watching();
    expect(fs.existsSync(join(host.lib, 'next'))).toBe(true);
    expect(childrenOf(statusOf(pid).parent)).toHaveLength(2);
    return { pid, supervisor: statusOf(pid).parent };
  });

testWithKernel(
  'an upgrade keeps the identity, waiting reports, suspensions and kept copies',
  async () => {
    const customer = await server.addCustomer();
    for (const data of [
      { key: 'keep_copies', value: true },
      { key: 'alert_only_mode', value: false },
    ]) {
      await customer.call('POST', '/command/organization', { command_type: 'setting', data });
    }
    const host = scratchHost();
    writeReports(host.folder, 40);
    const before = snapshot(host.folder);
    const { id, upgrade, expectRunning } = await oldAgent({ host, withNode: true }, customer);
    await eventually(async () =>
      expect((await host.watching()).protection.copies.state).toBe('on'),
    );

    const script = `for f in */*.txt; do ${ENCRYPT} -in $f -out $f.enc; cat $f.enc >$f; rm $f.enc; done; sleep 600`;
    const attacker = spawn('bash', ['-c', script], { cwd: host.folder, detached: true });
    afterTest(() => attacker.signalCode ?? process.kill(-attacker.pid, 'SIGKILL'));
    const suspended = await eventually(async () => {
      const [row] = await customer.agents();
      expect(row.suspended_processes).toHaveLength(1);
      return row.suspended_processes[0];
    });
    const [alert] = await customer.groups();
    expect(snapshot(host.folder)).not.toEqual(before);
    // The running agent has not seen this one, as if the server had been away for it until now.
    const waiting = { cause: 'exception', message: 'It waited.', version: OLD_VERSION };
    const data = { ...waiting, occurred_at: new Date().toISOString() };
    new Spool(new PrivateFolder(linux.secrets, host.state).child('spool', id)).add('crash', data);

    const done = await upgrade();
    expect(done).toMatchObject({
      state: 'done',
      data: { file: expect.stringContaining(`linux-${process.arch}`) },
      result: `Upgraded from ${OLD_VERSION} to ${AGENT_VERSION}. The new agent reached the server and passed a drill.`,
    });
    await expectRunning(AGENT_VERSION);
    const { pid } = await host.watching();
    expect(fs.readlinkSync(`/proc/${pid}/exe`)).toContain(join(host.lib, AGENT_VERSION));
    expect(await customer.call('GET', '/crash_logs')).toMatchObject([waiting]);
    expect((await customer.agents())[0].suspended_processes).toMatchObject([suspended]);
    expect(statusOf(suspended.pid).stopped).toBe(true);

    const ended = once(attacker, 'exit');
    process.kill(-attacker.pid, 'SIGKILL');
    await ended;
    const restore = { command_type: 'restore_files', data: { alert_id: alert.entity_id } } as const;
    expect(await customer.command(id, restore)).toMatchObject({ state: 'done' });
    expect(snapshot(host.folder)).toMatchObject(before);
  },
);

test('after each broken version the old one returns, and a sound one is then taken', async () => {
  const host = scratchHost();
  // As in a trial, whose prefix is in the watched home folder.
  const options = ['--watch', host.home];
  const { customer, id, upgrade, expectRunning } = await oldAgent({ host, options });
  const rule = { name: 'No scripts', action: 'alert', script_pattern: `${host.lib}/*` };
  await customer.call('POST', '/script_policy', rule);
  // As the unit starts it. A service manager would end the upgrade if this process exited.
  await host.agent('stop');
  const service = spawn(join(host.prefix, 'bin/redoubt-agent-start'), ['--service'], {
    env: { PATH: process.env.PATH, HOME: host.home },
    stdio: 'ignore',
  });
  const exited = once(service, 'exit');
  await host.watching();

  const reasons: [Fault, RegExp][] = [
    ['does not load', /does not run on this host: TypeError: this build is broken\. Nothing was/],
    ['crashes', /exited with code 1 before .* Version 1\.3\.9\.0 is running\.$/],
    ['exits quietly', /exited with code 0 before/],
    ['fails its drill', /failed its drill: Not detected\. Version 1\.3\.9\.0 is running\.$/],
  ];
  for (const [fault, reason] of reasons) {
    expect(await upgrade(fault)).toMatchObject(failed(reason));
    await expectRunning(OLD_VERSION);
  }

  expect(await upgrade()).toMatchObject({
    state: 'done',
    data: { file: expect.stringContaining('linux-any') },
  });
  await expectRunning(AGENT_VERSION);
  // The alerts of its drills are dismissed, so that a rollout does not fill the queue.
  expect(await customer.groups()).toEqual([]);
  expect(await customer.dismissedGroups()).toContainEqual(
    expect.objectContaining({ drill: true, dismissed_by: 'Upgrade' }),
  );

  expect(service.exitCode).toBeNull();
  await customer.send(id, { command_type: 'restart' });
  expect(await exited).toEqual([linux.service.exitCodes.restart, null]);
  expect((await host.install('--from', `${server.url}/downloads`)).code).toBe(0);
  await expectRunning(AGENT_VERSION);
});

test('a new version that hangs, or cannot reach the server, is given up in the set time', async () => {
  const { upgrade, expectRunning } = await oldAgent({ options: ['--upgrade-timeout', '8'] });
  expect(await upgrade('hangs')).toMatchObject(failed(/did not start within 8 s\./));
  await expectRunning(OLD_VERSION);
  expect(await upgrade('cannot reach the server')).toMatchObject(
    failed(/did not reach the server within 8 s\. Cannot poll .*this build is broken/),
  );
  await expectRunning(OLD_VERSION);
});

test('the old version returns after a kill, a stop and a power cut in the trial', async () => {
  const { customer, host, send, expectRunning } = await oldAgent();
  const killed = await send('never ends its drill');
  process.kill((await onTrial(host)).pid, 'SIGKILL');
  expect(await customer.endOf(killed)).toMatchObject(failed(/was ended by SIGKILL/));
  await expectRunning(OLD_VERSION);

  const interruptions = [
    () => host.agent('stop'),
    // The installer has given the supervisor a process group of its own.
    (supervisor: number) => process.kill(-supervisor, 'SIGKILL'),
  ];
  for (const interrupt of interruptions) {
    const sent = await send('never ends its drill');
    const { supervisor } = await onTrial(host);
    await interrupt(supervisor);
    await eventually(async () => expect((await host.agent('status')).code).toBe(1));
    expect((await host.install()).output).toContain('Starting it.');
    expect(await customer.endOf(sent)).toMatchObject(failed(/was interrupted before/));
    await expectRunning(OLD_VERSION);
  }
});

test('an archive with another sum, a restore and an attack leave the agent running as it is', async () => {
  const host = scratchHost();
  writeReports(host.folder, 300);
  const { customer, send, upgrade, expectRunning } = await oldAgent({ host });
  const { pid } = await host.watching();

  process.kill(pid, 'SIGSTOP');
  const sent = await send('crashes').finally(() => {
    product.offer('exits quietly');
    process.kill(pid, 'SIGCONT');
  });
  expect(await customer.endOf(sent)).toMatchObject(
    failed(/(The SHA-256 of .* is \w+, not \w+|bytes stated)\. Nothing was changed\.$/),
  );

  const unlock = lockRestores(linux.processes, new PrivateFolder(linux.secrets, host.state));
  expect(await upgrade()).toMatchObject(failed(/^A restore is running\. Nothing was changed\.$/));
  unlock();

  const script = `for f in */*.txt; do ${ENCRYPT} -in $f -out $f.enc; mv $f.enc $f; sleep 0.2; done`;
  const attacker = spawn('bash', ['-c', script], { cwd: host.folder, detached: true });
  afterTest(() => process.kill(-attacker.pid, 'SIGKILL'));
  await eventually(async () => expect(await customer.groups()).not.toEqual([]));
  expect(await upgrade()).toMatchObject(failed(/^An attack is under way/));
  await expectRunning(OLD_VERSION);
  expect((await host.watching()).pid).toBe(pid);
});

testWithKernel('a full or read-only disk is named, and nothing changes', async () => {
  const host = scratchHost();
  const lib = join(host.prefix, 'lib');
  fs.mkdirSync(lib, { recursive: true });
  await shell(lib, 'mount -t tmpfs -o size=14M scratch .');
  // After the agent has stopped, which takes its program.
  afterTest(() => host.agent('stop').then(() => shell('/', `umount --lazy '${lib}'`)));
  const { upgrade, expectRunning } = await oldAgent({ host });
  expect(await upgrade()).toMatchObject(
    failed(/^The upgrade needs \d+ MB in .*, and \d+ MB are free/),
  );
  await shell('/', `mount -o remount,ro,size=100M '${lib}'`);
  expect(await upgrade()).toMatchObject(failed(/^Cannot write to .*: read-only file system\./));
  await expectRunning(OLD_VERSION);
});
