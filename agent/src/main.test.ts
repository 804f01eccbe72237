import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../package.json';
import { smallDisk, testWithMounts } from './testing/disk';
import { mockServer } from './testing/mock-server';
import { startNode, type Program } from './testing/programs';
import { useBuiltPrograms } from './testing/real-server';
import {
  afterTest,
  ENCRYPT,
  eventually,
  scratchFolder,
  shell,
  writeDocuments,
} from './testing/scratch';
import { tcpProxy } from './testing/tcp-proxy';

const WATCHING = /^Watching /m;
const NOBODY = 65534;

const built = useBuiltPrograms();
const { server } = built;

/** A home with a folder of documents, for a user who is not root, as most first users are not. */
async function newHost() {
  const customer = await server.addCustomer();
  const home = scratchFolder();
  const [folder, state] = [join(home, 'documents'), join(home, 'state')];
  const uid = process.getuid?.() === 0 ? NOBODY : undefined;
  fs.mkdirSync(folder);
  if (uid) for (const path of [home, folder]) fs.chownSync(path, uid, uid);

  function start(args: string[], env: Record<string, string> = {}) {
    const program = startNode([built.agent, ...args], { HOME: home, ...env }, uid);
    afterTest(() => program.stop('SIGKILL'));
    return program;
  }
  /** Later flags win, so a test gives only what it changes. */
  const run = (...flags: string[]) =>
    start(['run', '--state-dir', state, '--watch', folder, ...flags]);
  const enroll = (...flags: string[]) =>
    run('--server', `${server.url}/`, '--key', customer.key, ...flags);
  return { customer, uid, home, folder, state, start, run, enroll };
}

async function watching(agent: Program) {
  await agent.prints(WATCHING);
  return agent;
}

function encrypt(folder: string, prefix: string) {
  return shell(
    folder,
    `for f in ${prefix}*; do ${ENCRYPT} -in "$f" -out "$f.enc" && rm "$f"; done`,
  );
}

async function expectRefusal(program: Program, message: RegExp) {
  const { code, output } = await program.ended;
  expect(output).toMatch(message);
  expect(output.trimEnd().split('\n')).toHaveLength(1);
  expect(code).toBe(1);
}

test('the bundle runs by itself and knows its version', async () => {
  const { output } = await startNode([built.agent, '--version'], {}).ended;
  expect(output).toBe(`${manifest.agentVersion}\n`);
  expect(fs.statSync(built.agent).mode & 0o111).toBe(0o111);
  expect(fs.readFileSync(built.agent, 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
});

describe('run', () => {
  test('an attack becomes one alert, and a restart needs no key and adds no agent', async () => {
    const { customer, folder, state, enroll, run } = await newHost();
    writeDocuments(folder, 6, 'doc\n\x1b[2J');
    const agent = await watching(enroll());
    expect(await customer.agents()).toMatchObject([
      { status: 'online', version: manifest.agentVersion, coverage: { folders: [folder] } },
    ]);
    expect(fs.statSync(state).mode & 0o777).toBe(0o700);
    expect(fs.statSync(join(state, 'agent.json')).mode & 0o777).toBe(0o600);
    expect(fs.readFileSync(join(state, 'agent.json'), 'utf8')).not.toContain(customer.key);
    expect(fs.readFileSync(`/proc/${agent.child.pid}/cmdline`, 'utf8')).not.toContain(customer.key);

    await encrypt(folder, 'doc');
    await eventually(async () =>
      expect(await customer.groups()).toMatchObject([{ file_count: 6, drill: false, folder }]),
    );
    const { code, output } = await agent.stop('SIGINT');
    expect(code).toBe(0);
    expect(output).toMatch(/^Alert at .*\/doc\\x0a\\x1b\[2J0\.txt$/m);
    expect(await customer.agents()).toMatchObject([{ status: 'stopped' }]);

    await watching(run());
    expect(await customer.agents()).toMatchObject([{ status: 'online' }]);
  });

  test('a loop is named as probable, without its password', async () => {
    const { customer, uid, folder, enroll } = await newHost();
    writeDocuments(folder, 4);
    await watching(enroll());
    // Without root the agent sees only its own user's processes, so the loop runs as that user.
    const loop = `for f in doc*; do ${ENCRYPT} -in $f -out $f.enc; sleep 0.3; mv $f.enc $f; done`;
    await shell(folder, loop, uid);

    await eventually(async () =>
      expect(await customer.groups()).toMatchObject([{ file_count: 4, attribution: 'probable' }]),
    );
    const findings = await customer.findings();
    expect(findings[0]?.process.command_line).toContain('openssl enc');
    expect(JSON.stringify(findings)).not.toContain('scratch-secret');
  });

  test('nothing is lost or doubled by a server that is away and an agent that is killed', async () => {
    const { customer, folder, enroll, start } = await newHost();
    for (const prefix of ['first', 'second']) writeDocuments(folder, 3, prefix);
    const proxy = await tcpProxy(server.url);
    const killed = await watching(enroll('--server', proxy.url));
    proxy.close();
    await encrypt(folder, 'first');
    await killed.prints(/^Alert /m);
    await killed.stop('SIGKILL');

    const restarted = await watching(enroll('--server', proxy.url));
    expect(restarted.output()).toMatch(/^Cannot poll .*connection refused/m);
    await encrypt(folder, 'second');
    await restarted.prints(/^Alert /m);
    const drill = await start(['drill', 'ransomware']).ended;
    expect(drill.output).toMatch(/Detected, but .* waits in the agent's spool/);
    await proxy.open();
    // It tries once more as it stops, which spares the test the wait for its next retry.
    await restarted.stop();
    await watching(enroll('--server', proxy.url));

    await eventually(async () => {
      const findings = await customer.findings();
      const paths = findings.flatMap(({ files }) => files.map(({ path }) => path));
      expect([paths.length, new Set(paths).size]).toEqual([14, 14]);
    });
    expect(await customer.agents()).toHaveLength(1);
  }, 900_000);

  test('reports sent again after a lost answer count once', async () => {
    const { customer, home, folder, state, enroll, run } = await newHost();
    await (await watching(enroll())).stop();
    const identity = fs.readFileSync(join(state, 'agent.json'), 'utf8');
    const unavailable = await mockServer(() => ({ status: 503, body: 'Away' }));
    fs.writeFileSync(join(state, 'agent.json'), identity.replace(server.url, unavailable));
    writeDocuments(folder, 3);
    const offline = await watching(run());
    await encrypt(folder, 'doc');
    await offline.prints(/^Alert /m);
    // The finding, and the list of the files that it damaged.
    expect((await offline.stop()).output).toMatch(/will send 2 waiting reports/);

    fs.writeFileSync(join(state, 'agent.json'), identity);
    await shell(home, 'cp -a state/spool unsent');
    for (let round = 0; round < 2; round++) {
      await shell(home, 'cp -a unsent/. state/spool');
      expect((await (await watching(run())).stop()).output).toMatch(/^Stopped\.$/m);
    }
    expect(await customer.groups()).toMatchObject([{ count: 1, file_count: 3 }]);
  });

  test("another customer's key moves the agent, and says so; the same customer's does not", async () => {
    const { customer, folder, state, enroll, start } = await newHost();
    await (await watching(enroll())).stop();
    const sameCustomer = start(['run', '--state-dir', state, '--watch', folder], {
      REDOUBT_AGENT_KEY: await customer.addKey(),
    });
    expect((await (await watching(sameCustomer)).stop()).output).not.toContain('has left');
    expect(await customer.agents()).toHaveLength(1);

    const other = await server.addCustomer();
    writeDocuments(folder, 3);
    const moved = await watching(enroll('--key', other.key));
    expect(moved.output()).toContain(`Enrolled in ${other.name}`);
    expect(moved.output()).toContain(`has left ${customer.name}`);
    await encrypt(folder, 'doc');
    await eventually(async () => expect(await other.groups()).toHaveLength(1));
    expect(await customer.groups()).toEqual([]);
  });

  test('an unreadable folder inside shows as lost coverage', async () => {
    const { customer, folder, enroll } = await newHost();
    fs.mkdirSync(join(folder, 'private'), 0o000);
    afterTest(() => fs.chmodSync(join(folder, 'private'), 0o700));
    const agent = await watching(enroll());
    await agent.prints(/^Not covered: .*private\. The agent may not read/m);
    expect((await customer.agents())[0]?.coverage?.problems).toMatchObject([
      { folder: join(folder, 'private'), cure: expect.stringContaining('as root') },
    ]);
  });

  test("without --watch it takes the policy's folders, and keeps them for when the server is away", async () => {
    const { folder, state, start } = await newHost();
    // The real server's folders are the system's own, which a test must leave alone.
    const policy = {
      version: 'one',
      watch_folders: [folder, join(folder, '../absent')],
      alert_only_mode: true,
      wiper_alert_only_mode: true,
    };
    const enrollment = {
      agent_id: randomUUID(),
      organization_id: randomUUID(),
      organization_name: 'Customer',
      credential: 'credential',
    };
    const data = {
      ...enrollment,
      policy,
      server_time: new Date().toISOString(),
      poll_after_ms: 30_000,
    };
    let answer = { status: 200, body: { success: true, data } as unknown };
    const address = await mockServer(() => answer);
    const run = () => start(['run', '--state-dir', state, '--server', address, '--key', 'key']);

    expect((await (await watching(run())).stop()).output).toContain(`Watching ${folder} (`);
    answer = { status: 503, body: 'Away' };
    expect((await watching(run())).output()).toContain(`Watching ${folder} (`);
  });
});

describe('recovery', () => {
  const identityIn = (state: string) =>
    JSON.parse(fs.readFileSync(join(state, 'agent.json'), 'utf8'));
  const statusOf = async ({ start, state }: Awaited<ReturnType<typeof newHost>>) =>
    (await start(['status', '--state-dir', state]).ended).output;

  test('agents outlast a start of the server on an empty data folder, with or without their key', async () => {
    const [keyed, keyless] = [await newHost(), await newHost()];
    await (await watching(keyless.enroll())).stop();
    for (const { folder } of [keyed, keyless]) writeDocuments(folder, 3);
    const agents = [await watching(keyed.enroll()), await watching(keyless.run())];
    const before = identityIn(keyed.state);

    await server.stop();
    await server.start(join(scratchFolder(), 'empty'));
    try {
      for (const agent of agents) await agent.prints(/^Cannot poll .*does not know this agent/m);
      for (const { folder } of [keyed, keyless]) await encrypt(folder, 'doc');
      for (const agent of agents) await agent.prints(/^Alert /m);
      expect(await statusOf(keyless)).toMatch(
        /^Server +Cannot poll .*does not know this agent[^]*^Reports +\d+ waiting/m,
      );
      // Any 401 ends an agent of the first release.
      const { status } = await fetch(`${server.url}/api/agent/v1/poll`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${before.enrollment.credential}`,
          'user-agent': `redoubt-agent/${manifest.agentVersion}`,
        },
      });
      expect(status).toBe(403);
    } finally {
      await server.stop();
      await server.start();
    }

    for (const host of [keyed, keyless]) {
      await eventually(async () => {
        expect(await host.customer.groups()).toMatchObject([{ file_count: 3 }]);
        expect(await statusOf(host)).toMatch(/^Server +in contact$/m);
      });
      expect(await host.customer.agents()).toMatchObject([{ status: 'online' }]);
    }
    expect(identityIn(keyed.state)).toEqual(before);

    const [{ entity_id }] = await keyed.customer.agents();
    await keyed.customer.call('PUT', '/agents', { entity_id, revoked: true });
    expect(await agents[0].ended).toEqual({ code: 1, output: expect.stringContaining('revoked') });
  }, 900_000);

  test('a server that knows the key and not the agent gets it back, with what it found meanwhile', async () => {
    const { customer, folder, state, enroll, run } = await newHost();
    await (await watching(enroll())).stop();
    const saved = identityIn(state);
    saved.enrollment.credential += 'x';
    fs.writeFileSync(join(state, 'agent.json'), JSON.stringify(saved));
    writeDocuments(folder, 3);
    const unknown = await watching(run());
    await encrypt(folder, 'doc');
    await unknown.prints(/^Alert /m);
    expect((await unknown.stop()).code).toBe(0);

    await enroll().prints(/enrolled again with its key/);
    await eventually(async () => expect(await customer.groups()).toHaveLength(1));
    expect(await customer.agents()).toHaveLength(1);
  });

  test('with its key, a host that has lost agent.json is the agent it was, unless revoked or a copy', async () => {
    const { customer, home, state, start } = await newHost();
    const enroll = (folder = state) =>
      start(['enroll', '--state-dir', folder, '--server', server.url, '--key', customer.key]);
    const file = join(state, 'agent.json');
    await enroll().ended;
    const [{ entity_id }] = await customer.agents();
    for (const lose of [() => fs.rmSync(file), () => fs.truncateSync(file)]) {
      lose();
      expect((await enroll().ended).output).toMatch(/is (missing|damaged)\. .* enrolled again/);
      expect(identityIn(state).enrollment.agent_id).toBe(entity_id);
    }

    fs.rmSync(file);
    await shell(
      home,
      `cp -a state copy; sed -i 's/"machine": "/&another /' copy/installation.json`,
    );
    expect((await enroll(join(home, 'copy')).ended).code).toBe(0);
    await customer.call('PUT', '/agents', { entity_id, revoked: true });
    await expectRefusal(enroll(), /revoked/);
    expect(await customer.agents()).toHaveLength(2);
  });

  testWithMounts.each([
    ['no blocks', 'head -c 2M /dev/zero > filler'],
    ['no inodes', 'touch filler{1..64}'],
  ])('it enrols, starts again and reports on a disk with %s left', async (_what, fill) => {
    const customer = await server.addCustomer();
    const [disk, folder] = [smallDisk(), scratchFolder()];
    const state = join(disk, 'state');
    function start(command: string, ...flags: string[]) {
      const words = [built.agent, command, '--state-dir', state, ...flags];
      const program = startNode(words, { HOME: disk, TMPDIR: disk });
      afterTest(() => program.stop());
      return program;
    }
    await expect(shell(disk, fill)).rejects.toThrow(/No space left/);
    await start('enroll', '--server', server.url, '--key', customer.key).ended;
    writeDocuments(folder, 6);

    const agent = await watching(start('run', '--watch', folder));
    await expectRefusal(start('run', '--watch', folder), /in use by another agent/);
    await encrypt(folder, 'doc');
    await eventually(async () => expect(await customer.groups()).toMatchObject([{ folder }]));
    expect((await start('status').ended).output).toContain(`Watching      ${folder} (`);

    await shell(disk, 'rm filler*');
    expect((await agent.stop()).code).toBe(0);
    const [{ entity_id }, ...ghosts] = await customer.agents();
    expect([identityIn(state).enrollment.agent_id, ghosts]).toEqual([entity_id, []]);
  });
});

describe('a mistake gets one line with its cause and cure', () => {
  test('before enrolment', async () => {
    const { customer, home, folder, run, enroll } = await newHost();
    const website = await mockServer(() => ({ status: 200, body: '<h1>Welcome</h1>' }));
    const [file] = writeDocuments(folder, 1) as [string];
    fs.mkdirSync(join(home, 'locked'), 0o000);
    afterTest(() => fs.chmodSync(join(home, 'locked'), 0o700));

    const mistakes: [string[], RegExp][] = [
      [['--key', 'wrong'], /refused the key.*API Keys/],
      [['--key', await customer.addKey(['read'])], /refused the key.*enroll scope/],
      [['--key', ''], /not enrolled yet.*--key/],
      [['--key-file', join(home, 'absent')], /Cannot read the key file .*no such file/],
      [['--watch', join(home, 'absent')], /does not exist\. Create it/],
      [['--watch', file], /is not a folder/],
      [['--watch', join(home, 'locked')], /Cannot read the folder .*permission denied/],
      [['--state-dir', folder], /holds other files.*new or empty/],
      [['--state-dir', join(home, 'locked/state')], /Cannot use the state folder .*permission/],
      [['--server', 'not an address'], /not a web address/],
      [['--server', website], /is not a Redoubt server/],
      [['--server', server.url.replace('http', 'https')], /Cannot reach .*does not speak HTTPS/],
      [['--wach', folder], /unknown option '--wach'.*--help/],
    ];
    for (const [flags, message] of mistakes) await expectRefusal(enroll(...flags), message);
    await expectRefusal(run(), /not enrolled yet.*--server/);
    expect(await customer.agents()).toEqual([]);
  });

  test('after enrolment', async () => {
    const { state, run, enroll } = await newHost();
    const agent = await watching(enroll());
    await expectRefusal(run(), new RegExp(`in use by another agent \\(process ${agent.child.pid}`));
    await agent.stop();

    const elsewhere = await mockServer(() => ({ status: 500, body: '' }));
    await expectRefusal(run('--server', elsewhere), /is enrolled at .*add a --key/);
    await expectRefusal(run('--key', 'wrong'), /refused the key.*To stay in Customer/);

    const file = join(state, 'agent.json');
    fs.writeFileSync(file, JSON.stringify({ format: 2 }));
    await expectRefusal(run(), /newer agent \(format 2\)/);
    fs.writeFileSync(file, '{"form');
    await expectRefusal(run(), /is damaged.*enrol again with --key/);
    expect(fs.readFileSync(file, 'utf8')).toBe('{"form');
    fs.rmSync(file);
    await expectRefusal(run(), /is missing.*enrol again with --key/);
  });
});

describe('enroll', () => {
  test('a revoked host is refused with no key or its old one, and is a new agent with a new key', async () => {
    const { customer, state, start, run } = await newHost();
    const enroll = (...flags: string[]) =>
      start(['enroll', '--state-dir', state, '--server', server.url, ...flags]);
    for (const flags of [['--key', customer.key], []])
      expect((await enroll(...flags).ended).code).toBe(0);
    const [{ entity_id }] = await customer.agents();
    await customer.call('PUT', '/agents', { entity_id, revoked: true });

    await expectRefusal(enroll(), /revoked.*give it a new --key/);
    await expectRefusal(enroll('--key', customer.key), /revoked.*give it a new --key/);
    expect(await customer.agents()).toHaveLength(1);

    const agent = await watching(run('--key', await customer.addKey()));
    await agent.prints(/This host is now a new agent/);
    const statuses = (await customer.agents()).map(({ status }) => status);
    expect(statuses.sort()).toEqual(['online', 'revoked']);
  });
});

describe('drill', () => {
  test('finds the agent, is detected as a drill, and leaves nothing behind', async () => {
    const { customer, folder, state, enroll, start } = await newHost();
    const [bystander] = writeDocuments(folder, 1) as [string];
    await watching(enroll());

    const { code, output } = await start(['drill', 'ransomware']).ended;
    expect(output).toMatch(/^Detected\. The server has the alert/m);
    expect(code).toBe(0);
    expect(await customer.groups()).toMatchObject([{ drill: true, file_count: 8, folder }]);
    expect(fs.readdirSync(folder)).toEqual(['doc0.txt']);
    expect(fs.readFileSync(bystander, 'utf8')).toBe('hello 0\n');
    expect(fs.readdirSync(join(state, 'drills'))).toEqual([]);
  });

  test('a wiper drill is reported as a wiper, and status shows the agent', async () => {
    const { folder, enroll, start, customer } = await newHost();
    await expectRefusal(start(['status']), /No agent is running/);
    const agent = await watching(enroll());
    expect((await start(['drill', 'wiper']).ended).code).toBe(0);
    expect(agent.output()).toMatch(/^Drill alert at \S+ \(wiper\)/m);

    const { code, output } = await start(['status']).ended;
    expect(code).toBe(0);
    expect(output).toContain(`Organization  ${customer.name}\nSensor        folder watching`);
    expect(output).toContain(`Watching      ${folder} (`);
    expect(JSON.parse((await start(['status', '--json']).ended).output)).toMatchObject([
      { pid: agent.child.pid, folders: [folder], suspended: [], protection: { problems: [] } },
    ]);
  });

  test("a folder named like a drill's is no drill", async () => {
    const { customer, folder, enroll } = await newHost();
    const lookalike = join(folder, 'redoubt-drill-abc123');
    fs.mkdirSync(lookalike);
    writeDocuments(lookalike, 3);
    await watching(enroll());
    await encrypt(lookalike, 'doc');
    await eventually(async () => expect(await customer.groups()).toMatchObject([{ drill: false }]));
  });

  test('cleans up when interrupted, and owns up when the agent sees nothing', async () => {
    const { folder, enroll, start } = await newHost();
    const agent = await watching(enroll());
    agent.child.kill('SIGSTOP');

    const interrupted = start(['drill', 'ransomware']);
    await interrupted.prints(/^Writing /m);
    expect(await interrupted.stop('SIGINT')).toEqual({
      code: 1,
      output: expect.stringContaining('interrupted'),
    });
    expect(fs.readdirSync(folder)).toEqual([]);

    const unseen = start(['drill', 'ransomware']);
    await unseen.prints(/^Writing /m);
    await agent.stop('SIGKILL');
    expect(await unseen.ended).toEqual({
      code: 1,
      output: expect.stringContaining('Not detected'),
    });
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  test('says how to choose when no agent runs, or several do', async () => {
    const { home, state, enroll, start } = await newHost();
    const drill = (...flags: string[]) => start(['drill', 'ransomware', ...flags]);
    await expectRefusal(drill(), /No agent is running/);

    await watching(enroll());
    await watching(enroll('--state-dir', join(home, 'second'), '--watch', home));
    await expectRefusal(drill(), new RegExp(`Several agents .*--state-dir ${state}`));
    await expectRefusal(drill('--watch', dirname(built.agent)), /No running agent watches/);
    const drills = [drill('--watch', home), drill('--state-dir', state)];
    for (const { ended } of drills) expect((await ended).code).toBe(0);
  });
});
