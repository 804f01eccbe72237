/** Real clients write through a real Samba and a real sshd to a folder that the agent protects. */
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { policy as policySchema, type Policy } from '@redoubt/shared-contracts/agent-protocol';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import { finding as findingSchema, type Finding } from '@redoubt/shared-contracts/findings';
import { MAX_SUSPENDED_SESSIONS } from '../clients/stopped-clients';
import { linux } from '../platform/linux';
import { statusOf } from '../platform/linux/proc';
import { StateFolder } from '../state/state-folder';
import { runTool } from '../testing/daemon';
import { isRootOutsideContainer } from '../testing/kernel';
import { chrootFolder, hasOpenSsh, startOpenSsh } from '../testing/openssh';
import { testIf } from '../testing/preconditions';
import { hasSamba, startSamba } from '../testing/samba';
import { afterTest, eventually, scratchFolder, writeDocuments } from '../testing/scratch';
import { assembleProtection } from './assemble';

jest.mock('../terminal', () => ({ ...jest.requireActual('../terminal'), say: jest.fn() }));
jest.mock('./low-memory-scan', () => ({
  scanWithLowMemory: (scan: () => Promise<void>) => scan(),
}));

const withServers = testIf(() => isRootOutsideContainer() && hasSamba() && hasOpenSsh());
const DAEMON = { address: '127.0.0.1', user: 'daemon' };

const isStopped = (pid: number) => statusOf(pid)?.stopped;
const identityOf = ({ process: { pid, start_time } }: Finding) => ({ pid, start_time });

function share(folder = scratchFolder()) {
  fs.chmodSync(folder, 0o755);
  for (const path of writeDocuments(folder, 20)) fs.chmodSync(path, 0o666);
  const noise = join(scratchFolder(), 'noise');
  fs.writeFileSync(noise, randomBytes(5000));
  const overwrite = (numbers: number[], below = '') =>
    numbers.map((n) => `put ${noise} ${below}doc${n}.txt\n`).join('');
  return { folder, overwrite };
}

async function samba() {
  const shared = share();
  const server = await startSamba(shared.folder);
  afterTest(server.stop);
  return { ...shared, server };
}

/** A client that stays connected until the test ends. */
function connect(words: string[], commands = '') {
  // With a buffer, smbclient runs one line and then waits for more input.
  const child = spawn('stdbuf', ['-i0', ...words], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = once(child, 'exit');
  child.stdin.on('error', () => undefined).write(commands);
  afterTest(() => [child.kill('SIGKILL'), ended][1]);
  return { send: (more: string) => child.stdin.write(more) };
}

async function protect(folder: string, changes: Partial<Policy> = {}, stateDir = scratchFolder()) {
  const state = StateFolder.open(linux, stateDir);
  const statusUpdates = jest.spyOn(state.statusFile, 'update');
  const findings: Finding[] = [];
  const damage: DamageReport[] = [];
  const parts = assembleProtection(linux, {
    state,
    chosenFolders: [folder],
    organizationName: 'Customer',
    onFinding: (finding) => finding.folder && findings.push(findingSchema.parse(finding)),
    onDamage: (report) => damage.push(report),
    onStatusChange: async () => {},
  });
  let isOpen = true;
  const close = () => {
    if (!isOpen) return;
    isOpen = false;
    parts.protection.close();
    state.close();
  };
  afterTest(close);
  const apply = (more: Partial<Policy>) => {
    const modes = { alert_only_mode: false, wiper_alert_only_mode: false };
    const rest = { version: '1', watch_folders: [], exclusions: ['/dev/*'] };
    parts.protection.apply(policySchema.parse({ ...modes, ...rest, ...more }));
  };
  apply(changes);
  await eventually(() => expect(statusUpdates).toHaveBeenCalled());

  /** The first alert of a session that no earlier call has returned. */
  const seen = new Set<number>();
  const nextAlert = () =>
    eventually(() => {
      const found = findings.find((each) => each.level === 'alert' && !seen.has(each.process.pid));
      expect(found).toBeDefined();
      seen.add(found.process.pid);
      return found;
    });
  const damaged = () => damage.flatMap(({ files }) => files.map(({ path }) => path));
  return { ...parts, stateDir, findings, damage, damaged, apply, close, nextAlert };
}

const appears = (folder: string, name: string) =>
  eventually(() => expect(fs.existsSync(join(folder, name))).toBe(true));

describe('Samba', () => {
  withServers(
    'only the attacking client is stopped, again when it reconnects, until resumed',
    async () => {
      const { folder, overwrite, server } = await samba();
      const agent = await protect(folder);
      const colleague = connect(server.client({ user: 'bin' }), `${overwrite([10])}mkdir before\n`);
      await appears(folder, 'before');

      connect(server.client({ user: 'daemon' }), overwrite([0, 1, 2]));
      const first = await agent.nextAlert();
      // The share has `force user = root`.
      expect(first).toMatchObject({
        remote_client: DAEMON,
        response: { action: 'suspended' },
        process: { name: 'smbd', attribution: 'certain', user: 'daemon' },
        file_count: 3,
      });
      expect(first.process.parents[0].pid).toBe(server.pid);
      await eventually(() => expect(isStopped(first.process.pid)).toBe(true));

      // It has not touched a file yet.
      const again = connect(server.client({ user: 'daemon' }));
      const second = await agent.nextAlert();
      expect(second).toMatchObject({
        remote_client: DAEMON,
        response: { action: 'suspended' },
        attack_id: first.attack_id,
        file_count: 0,
      });
      again.send('mkdir resumed\n');
      colleague.send('mkdir during\n');
      await appears(folder, 'during');
      await runTool(server.client({ user: 'bin' }), 'ls\n');
      await runTool(server.client({ user: 'daemon', address: '::1' }), 'ls\n');
      expect(fs.existsSync(join(folder, 'resumed'))).toBe(false);
      await eventually(() => expect(agent.damaged()).toHaveLength(3));
      expect(agent.damaged()).not.toContain(join(folder, 'doc10.txt'));

      for (const type of ['suspend', 'kill'] as const) {
        expect(() => agent.clientCommands[type](statusOf(server.pid))).toThrow(
          "a file server's listener",
        );
      }
      expect(agent.clientCommands.resume(identityOf(first))).toBe(
        'daemon at 127.0.0.1 may connect again. Resumed 2 sessions.',
      );
      expect(agent.clientCommands.resume(identityOf(second))).toMatch(
        'was resumed with its client',
      );
      await appears(folder, 'resumed');
      await runTool(server.client({ user: 'daemon' }), 'ls\n');
      expect(agent.stoppedClients.isActive).toBe(false);
    },
  );

  withServers('a guest with a connection for each file is one attacker', async () => {
    const { folder, overwrite, server } = await samba();
    const agent = await protect(folder, { alert_only_mode: true });
    const guest = server.client({ share: 'plain', address: '::1' });
    for (const n of [0, 1, 2, 3, 4]) await runTool(guest, overwrite([n]));

    const first = await agent.nextAlert();
    expect(first.remote_client).toEqual({ address: '::1', user: 'nobody' });
    expect(first.response).toMatchObject({ action: 'none', withheld: true });
    await eventually(() => expect(agent.damaged()).toHaveLength(5));
    expect(new Set(agent.findings.map(({ attack_id }) => attack_id)).size).toBe(1);
    expect(agent.findings.map(({ process }) => process.pid)).not.toContain(server.pid);
    expect(agent.stoppedClients.isActive).toBe(false);
  });

  withServers('what several clients do is not added up against the listener', async () => {
    const { folder, overwrite, server } = await samba();
    const agent = await protect(folder);
    await runTool(server.client({ user: 'daemon' }), overwrite([0, 1]));
    await runTool(server.client({ user: 'bin' }), overwrite([2, 3]));
    await runTool(server.client(), overwrite([4, 5]));
    await eventually(() => expect(agent.sensors.folders.hasCaughtUp()).toBe(true));
    agent.close();
    const reported = agent.findings.map((each) => `${each.level} ${each.remote_client?.user}`);
    expect(reported.sort()).toEqual(['suspicious bin', 'suspicious daemon', 'suspicious nobody']);
    expect(isStopped(server.pid)).toBe(false);
  });

  withServers(
    'a stop outlasts a restart and a Kill, and yields to the policy and to time',
    async () => {
      const { folder, overwrite, server } = await samba();
      const client = server.client({ user: 'daemon' });
      const earlier = await protect(folder);
      connect(client, overwrite([0, 1, 2]));
      const first = await earlier.nextAlert();
      earlier.close();

      // It connects while no agent runs, so it is first seen when it writes.
      const unseen = connect(client, 'mkdir connected\n');
      await appears(folder, 'connected');
      const agent = await protect(folder, {}, earlier.stateDir);
      unseen.send(overwrite([5]));
      expect(await agent.nextAlert()).toMatchObject({
        response: { action: 'suspended' },
        attack_id: first.attack_id,
      });

      expect(agent.clientCommands.kill(identityOf(first))).toMatch(
        'Killed 2 sessions of daemon at',
      );
      await eventually(() => expect(agent.damaged()).toEqual([join(folder, 'doc5.txt')]));
      expect(agent.damage[0].attack_id).toBe(first.attack_id);
      connect(client);
      expect((await agent.nextAlert()).response).toEqual({ action: 'killed' });
      expect(agent.responder.suspended()).toEqual([]);

      agent.apply({ alert_only_mode: true });
      await runTool(client, 'mkdir alert-only\n');
      await appears(folder, 'alert-only');
      agent.apply({});
      expect(agent.stoppedClients.inForce()).toMatchObject([DAEMON]);
      const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 24 * 3_600_000);
      const { isActive } = agent.stoppedClients;
      clock.mockRestore();
      expect(isActive).toBe(false);
    },
  );

  withServers(
    '`check` stops a session at once, few stay suspended, and an entry lets the client in',
    async () => {
      const { folder, overwrite, server } = await samba();
      const client = server.client({ user: 'daemon' });
      const agent = await protect(folder);
      connect(client, overwrite([0, 1, 2]));
      await agent.nextAlert();

      const { onServerStart, onServerActivity } = agent.sensors.sessions;
      Object.assign(agent.sensors.sessions, { onServerStart() {}, onServerActivity() {} });
      connect(client, 'mkdir unnoticed\n');
      await appears(folder, 'unnoticed');
      for (const pid of linux.processes.ids()) agent.stoppedClients.check(pid);
      expect(agent.responder.suspended()).toHaveLength(2);
      await agent.nextAlert();
      Object.assign(agent.sensors.sessions, { onServerStart, onServerActivity });

      for (let count = 2; count <= MAX_SUSPENDED_SESSIONS; count++) {
        connect(client);
        const { action } = (await agent.nextAlert()).response;
        expect(action).toBe(count < MAX_SUSPENDED_SESSIONS ? 'suspended' : 'killed');
      }

      agent.apply({ allow_list: [{ id: '1', path: '/usr/sbin/smbd', user: 'daemon' }] });
      await runTool(client, 'mkdir allowed\n');
      await appears(folder, 'allowed');
      await eventually(() => expect(agent.stoppedClients.inForce()).toEqual([]));
    },
  );
});

describe('SFTP', () => {
  async function openSsh() {
    const chroot = chrootFolder();
    return { ...share(chroot), server: await startOpenSsh(chroot) };
  }

  withServers('sftp-server is stopped by address, and the listener is not', async () => {
    const { folder, overwrite, server } = await openSsh();
    const agent = await protect(folder);
    connect(server.client('root', '127.0.0.5'), overwrite([0, 1, 2], `${folder}/`));
    const expected = {
      remote_client: { address: '127.0.0.5', user: 'root' },
      response: { action: 'suspended' },
      process: { name: 'sftp-server' },
    };
    expect(await agent.nextAlert()).toMatchObject(expected);
    connect(server.client('root', '127.0.0.5'));
    expect(await agent.nextAlert()).toMatchObject(expected);
    await runTool(server.client('root', '127.0.0.6'), `mkdir ${folder}/other\n`);
    expect(agent.responder.suspended()).toHaveLength(2);
    expect(() => agent.clientCommands.kill(statusOf(server.pid))).toThrow(
      "a file server's listener",
    );
  });

  withServers("sshd's sign-in helper is no session, even if it ends while it is read", async () => {
    const { folder, overwrite, server } = await openSsh();
    const agent = await protect(folder);
    const client = server.client('root', '127.0.0.5');
    connect(client, overwrite([0, 1, 2], `${folder}/`));
    await agent.nextAlert();

    const { sessions } = agent.sensors;
    const serverProcess = sessions.serverProcess.bind(sessions);
    let hasEnded = false;
    sessions.serverProcess = (pid) => {
      const found = serverProcess(pid);
      if (found && linux.processes.argumentsOf(pid).join(' ').includes('[net]')) {
        const until = Date.now() + 20_000;
        while (!hasEnded && Date.now() < until) hasEnded = !linux.processes.programPath(pid);
      }
      return found;
    };
    // A sign-in can be over before the agent looks.
    for (let count = 1; count < MAX_SUSPENDED_SESSIONS && !hasEnded; count++) {
      connect(client);
      expect(await agent.nextAlert()).toMatchObject({
        response: { action: 'suspended' },
        process: { name: 'sftp-server' },
      });
    }
    expect(hasEnded).toBe(true);
  });

  withServers(
    'internal-sftp in a chroot, with a connection for each file, is stopped',
    async () => {
      const { folder, overwrite, server } = await openSsh();
      const agent = await protect(folder);
      const client = server.client('daemon', '::1');
      for (const n of [0, 1]) await runTool(client, overwrite([n]));
      connect(client, overwrite([2]));
      const expected = {
        remote_client: { address: '::1', user: 'daemon' },
        response: { action: 'suspended' },
      };
      expect(await agent.nextAlert()).toMatchObject({ ...expected, file_count: 3 });
      connect(client);
      expect(await agent.nextAlert()).toMatchObject(expected);
      expect(isStopped(server.pid)).toBe(false);
    },
  );
});

withServers(
  'a listening program that only calls itself smbd is suspended like any other',
  async () => {
    const { folder } = share();
    const program = join(scratchFolder(), 'smbd');
    fs.copyFileSync(process.execPath, program);
    const agent = await protect(folder);
    const script = `net.createServer().listen(0, '127.0.0.1', () => {
    for (const n of [0, 1, 2]) fs.writeFileSync(process.argv[1] + '/doc' + n + '.txt', require('crypto').randomBytes(5000));
  })`;
    connect([program, '-e', script, folder]);
    const found = await agent.nextAlert();
    expect(found).toMatchObject({ process: { name: 'smbd' }, response: { action: 'suspended' } });
    expect(found.remote_client).toBeUndefined();
  },
);
