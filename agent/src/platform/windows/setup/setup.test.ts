/** The installer, the service and upgrades, against the built server. Each test goes on from the one before. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Wine } from '../../../../../tooling/wine';
import { AGENT_VERSION } from '../../../manifest';
import { httpsInFront, proxyTo } from '../../../testing/network';
import { RealServer } from '../../../testing/real-server';
import { OLD_VERSION, scratchPackage, writeAgent, type Fault } from '../../../testing/releases';
import { eventually, temporaryFolder } from '../../../testing/scratch';
import {
  filesHolding,
  nodeZipIn,
  PROGRAM_FOLDER,
  registryLines,
  runLine,
  STATE_FOLDER,
  UNPACKED,
} from '../../../testing/windows-host';
import { describeWithWine, useWine } from '../../../testing/wine';

jest.setTimeout(600_000);

const WATCHED = 'C:\\shared files';

/** Loaded before the agent, it makes the main thread act without the administrators' group. */
const AS_ORDINARY_USER = `
  import { koffi } from './platform/windows/native';
  const advapi = koffi.load('advapi32.dll');
  const [sid, own, restricted] = [[null], [0], [0]];
  advapi.func('int ConvertStringSidToSidW(str16, _Out_ void **)')('S-1-5-32-544', sid);
  advapi.func('int OpenProcessToken(intptr_t, uint32_t, _Out_ intptr_t *)')(-1, 0xf01ff, own);
  advapi.func('int CreateRestrictedToken(intptr_t, uint32_t, uint32_t, void *, uint32_t, void *, uint32_t, void *, _Out_ intptr_t *)')(
    own[0], 0, 1, BigUint64Array.of(sid[0], 0n), 0, null, 0, null, restricted);
  advapi.func('int ImpersonateLoggedOnUser(intptr_t)')(restricted[0]);
`;

describeWithWine('under Wine', () => {
  const windows = useWine();
  let root: string, server: RealServer, product: ReturnType<typeof scratchPackage>;
  let customer: Awaited<ReturnType<RealServer['addCustomer']>>;

  const local = (path: string) => windows.wine.pathOf(path);
  const setup = (words: string[], forNode: string[] = []) =>
    windows.wine.run(
      [`${UNPACKED}\\node\\node.exe`, ...forNode, 'agent\\redoubt-agent.cjs', ...words],
      { cwd: UNPACKED },
    );
  const usual = () => [
    ...['install', '--server', server.url, '--key', customer.key, '--watch', WATCHED],
    ...['--allow-upgrade', '--upgrade-timeout', '120'],
  ];
  const install = (...more: string[]) => setup([...usual(), ...more]);
  const agent = (words: string) =>
    runLine(windows.wine, `cmd /c "${PROGRAM_FOLDER}\\redoubt-agent.cmd" ${words}`);
  const service = async (word: string) =>
    (await windows.wine.run(['net', word, 'RedoubtAgent'])).code;
  const said = (code: number, text: RegExp) => ({ code, output: expect.stringMatching(text) });
  const log = () => fs.readFileSync(local(`${STATE_FOLDER}\\agent.log`), 'utf8');
  const watching = () =>
    eventually(async () => {
      const [status] = JSON.parse((await agent('status --json')).output);
      expect(status.folders).toEqual([WATCHED]);
      return status;
    });
  const rowShows = (facts: object) =>
    eventually(async () => expect(await customer.agents()).toMatchObject([facts]));
  const leftovers = () =>
    ['C:\\Program Files', 'C:\\ProgramData'].flatMap((folder) =>
      fs.readdirSync(local(folder)).filter((name) => /redoubt/i.test(name)),
    );
  const versionFolders = () => fs.readdirSync(local(`${PROGRAM_FOLDER}\\versions`));
  async function upgrade(fault: Fault) {
    product.offer(fault);
    const [{ entity_id }] = await customer.agents();
    const sent = await customer.send(entity_id, { command_type: 'upgrade' });
    // It takes longer than one wait allows on a slow machine.
    return customer
      .endOf(sent)
      .catch(() => customer.endOf(sent))
      .catch(() => customer.endOf(sent));
  }

  beforeAll(async () => {
    root = temporaryFolder();
    product = scratchPackage(root);
    server = new RealServer(join(root, 'data'), product.bundle);
    await server.start();
    customer = await server.addCustomer();
    writeAgent(local(`${UNPACKED}\\agent`), OLD_VERSION, 'none');
    windows.wine.copyIn(local(Wine.NODE), `${UNPACKED}\\node\\node.exe`);
    fs.mkdirSync(local(WATCHED));
  });
  afterAll(async () => {
    await server.stop();
    fs.rmSync(root, { recursive: true });
  });

  test('the store seals a secret and keeps others out, and the host has its id and authorities', async () => {
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Private -keyout /dev/null';
    const pem = execFileSync('openssl', request.split(' '), { encoding: 'utf8', stdio: 'pipe' });
    const facts = await windows.evaluate(`
      import { X509Certificate } from 'node:crypto';
      import fs from 'node:fs';
      import { host } from './platform/windows/host-info';
      import { koffi } from './platform/windows/native';
      import { secrets } from './platform/windows/secret-store';
      const crypt = koffi.load('crypt32.dll');
      const { raw } = new X509Certificate(${JSON.stringify(pem)});
      const root = crypt.func('intptr_t CertOpenStore(intptr_t, uint32_t, intptr_t, uint32_t, str16)')(10, 0, 0, 0x20000, 'Root');
      crypt.func('int CertAddEncodedCertificateToStore(intptr_t, uint32_t, void *, uint32_t, uint32_t, void *)')(root, 1, raw, raw.length, 4, null);
      crypt.func('int CertCloseStore(intptr_t, uint32_t)')(root, 0);
      secrets.makeFolder('C:/made/inner');
      for (const folder of ['C:/plain', 'C:/restricted']) fs.mkdirSync(folder);
      secrets.restrictFolder('C:/restricted');
      const sealed = secrets.seal('rda_secret');
      console.log(JSON.stringify({
        shows: Buffer.from(sealed.slice(6), 'base64').includes('rda_secret'),
        unsealed: [sealed, sealed.slice(0, -20), 'rda_secret'].map((each) => secrets.unseal(each)),
        isTrusted: host.trustedAuthorities().includes(${JSON.stringify(pem)}),
        machine: host.machineId(),
      }));
    `);
    expect(facts).toEqual({
      shows: false,
      unsealed: ['rda_secret', null, null],
      isTrusted: true,
      machine: expect.stringMatching(/^[0-9a-f-]{36}$/),
    });
    // Wine enforces no access list, but turns it into the folder's mode.
    const isOpen = (name: string) => (fs.statSync(local(`C:\\${name}`)).mode & 0o7) !== 0;
    expect(['plain', 'made\\inner', 'restricted'].map(isOpen)).toEqual([true, false, false]);
  });

  test.each([
    [['--key', 'rdk_wrong'], /refused the key.*Nothing was changed/],
    [['--customer', 'Nobody'], /did not enrol this host.*Nothing was changed/],
    [['--watch', 'C:\\absent'], /absent does not exist/],
    [['--allow-isolation'], /does not offer isolation/],
  ])('with %j it installs nothing, and says why', async (words, reason) => {
    expect(await install(...words)).toEqual(said(1, reason));
    expect([leftovers(), await customer.agents()]).toEqual([[], []]);
  });

  test('if the agent ends without a word, it gives the exit code and installs nothing', async () => {
    writeAgent(local(`${UNPACKED}\\agent`), OLD_VERSION, 'ends while it enrols');
    const outcome = await install();
    writeAgent(local(`${UNPACKED}\\agent`), OLD_VERSION, 'none');
    expect(outcome).toEqual(said(1, /^The agent's enroll command exited with code 9, and gave no/));
    expect(leftovers()).toEqual([]);
  });

  test('it refuses an ordinary user, a second installer, and a state folder that was there first', async () => {
    expect(await setup(usual(), ['-r', windows.script(AS_ORDINARY_USER)])).toEqual(
      said(1, /Only an administrator/),
    );
    const holdsLock = `
      import { guarded } from './platform/windows/setup/guarded';
      void guarded(() => new Promise(() => undefined));
    `;
    expect(await setup(usual(), ['-r', windows.script(holdsLock)])).toEqual(
      said(1, /Another installation is under way/),
    );
    fs.mkdirSync(local(STATE_FOLDER));
    expect(await install()).toEqual(said(1, /the installer did not make it/));
    fs.rmdirSync(local(STATE_FOLDER));
    expect(await install('--check')).toEqual(said(2, /Would install/));
    expect(leftovers()).toEqual([]);
  });

  test('it installs the service, and changes nothing the second time, or with a wrong key', async () => {
    expect(await install('--escaped', '--tag', 'S{f6}hne 100{25}')).toEqual(
      said(0, /Installed agent [^]*is running/),
    );
    await rowShows({
      status: 'online',
      platform: 'win32',
      version: OLD_VERSION,
      tags: ['söhne 100%'],
    });
    const { pid } = await watching();
    const before = versionFolders();
    expect(await install()).toEqual(said(0, /already installed.*Nothing was changed/));
    expect([(await watching()).pid, versionFolders()]).toEqual([pid, before]);

    expect(await install('--key', 'rdk_wrong')).toEqual(said(1, /refused the key/));
    await watching();
    const { enrollment } = JSON.parse(
      fs.readFileSync(local(`${STATE_FOLDER}\\agent.json`), 'utf8'),
    );
    expect(enrollment.credential).toMatch(/^dpapi:/);
  });

  test('an agent that is killed is started again, and reports it', async () => {
    const { pid } = await watching();
    await windows.wine.run(['taskkill', '/f', '/pid', String(pid)]);
    await eventually(async () =>
      expect(await customer.call('GET', '/crash_logs')).toMatchObject([{ cause: 'unclean_exit' }]),
    );
    expect(log()).toMatch(/exited with code \d, and is started again/);
    expect((await watching()).pid).not.toBe(pid);
  });

  test('Windows and the stop command both stop it cleanly, and the installer starts it', async () => {
    expect(await service('stop')).toBe(0);
    await rowShows({ status: 'stopped' });
    await eventually(async () => expect(await service('start')).toBe(0));
    await rowShows({ status: 'online' });
    await watching();
    expect(await agent('stop')).toEqual(said(0, /Stopped/));
    await rowShows({ status: 'stopped' });
    expect(await agent('status')).toEqual(said(1, /No agent is running/));
    expect(await setup(['install'])).toEqual(said(0, /^The agent is running/));
    expect(await customer.call('GET', '/crash_logs')).toHaveLength(1);
  });

  test('an upgrade needs a Node for Windows, and a broken version gives way to the old one', async () => {
    await watching();
    await expect(upgrade('none')).rejects.toThrow('redoubt runtime add');
    expect(await server.operate('runtime', 'add', nodeZipIn(root))).toEqual(
      said(0, /download for win32-x64 comes with it/),
    );

    expect(await upgrade('crashes')).toMatchObject({
      state: 'failed',
      result: expect.stringMatching(
        `exited with code 1 before .* Version ${OLD_VERSION} is running`,
      ),
    });
    await rowShows({ status: 'online', version: OLD_VERSION });
    expect(versionFolders()).toEqual([expect.stringContaining(OLD_VERSION), 'current']);
  });

  test('a sound upgrade stays, also when the old zip is run again', async () => {
    await watching();
    expect(await upgrade('none')).toMatchObject({
      state: 'done',
      data: { file: `redoubt-agent-${AGENT_VERSION}-win32-x64.zip` },
      result: expect.stringContaining('passed a drill'),
    });
    await rowShows({ status: 'online', version: AGENT_VERSION });
    await eventually(() =>
      expect(versionFolders()).toEqual([expect.stringContaining(AGENT_VERSION), 'current']),
    );
    expect(await install()).toEqual(said(0, RegExp(`Agent ${AGENT_VERSION} is already installed`)));
  });

  test('the key is nowhere, the service starts with the host, and uninstalling leaves nothing', async () => {
    const { start_time } = await watching();
    await windows.wine.shutDown();
    expect(filesHolding(windows.wine, customer.key)).toEqual([]);
    expect(filesHolding(windows.wine, server.url)).toContain(
      local(`${PROGRAM_FOLDER}\\settings\\options.json`),
    );
    expect(registryLines(windows.wine, /^"DisplayVersion"/)).toContain(
      `"DisplayVersion"="${AGENT_VERSION}"`,
    );

    expect((await watching()).start_time).not.toBe(start_time);
    expect(await setup(['uninstall'])).toEqual(said(0, /^Removed the agent/));
    await rowShows({ status: 'stopped' });
    expect(await setup(['uninstall'])).toEqual(said(0, /not installed/));
    await windows.wine.shutDown();
    expect([
      leftovers(),
      fs.readdirSync(local(WATCHED)),
      registryLines(windows.wine, /redoubt ?agent/i),
    ]).toEqual([[], [], []]);
  });

  test('the service keeps a private authority and a proxy, and stops when it is revoked', async () => {
    const other = await server.addCustomer();
    const front = await httpsInFront(Number(new URL(server.url).port), 'console.example');
    const proxy = await proxyTo(front.port, 'agent:secret');
    windows.wine.copyIn(join(front.folder, 'ca.cer'), 'C:\\ca.cer');
    const installed = await setup([
      ...['install', '--server', 'https://console.example', '--key', other.key, '--watch', WATCHED],
      ...['--ca-file', 'C:\\ca.cer', '--proxy', `http://agent:secret@127.0.0.1:${proxy.port}`],
    ]);
    expect(installed).toEqual(said(0, /The agent is running/));
    fs.rmSync(local('C:\\ca.cer'));
    const [{ entity_id }] = await other.agents();
    expect(await other.command(entity_id, { command_type: 'restart' })).toMatchObject({
      state: 'done',
    });
    expect(new Set(proxy.asked)).toEqual(new Set(['console.example:443']));

    await other.call('PUT', '/agents', { entity_id, revoked: true });
    await eventually(async () =>
      expect((await windows.wine.run(['sc', 'query', 'RedoubtAgent'])).output).toContain('STOPPED'),
    );
    expect(log()).toContain('revoked');
  });
});
