/** The built agent under Wine, with the real server. */
import fs from 'node:fs';
import { join, win32 } from 'node:path';
import type { CollapsedAlert } from '@redoubt/shared-contracts/alerts';
import type { DamagedFile } from '@redoubt/shared-contracts/damage';
import { writeCorpus } from '../../../../../bench/detection/corpus';
import { Wine } from '../../../../../tooling/wine';
import { DECOY_NAME } from '../../../decoys/decoy-file';
import { RealServer } from '../../../testing/real-server';
import { eventually, temporaryFolder } from '../../../testing/scratch';
import { AGENT, describeWithWine, useWine } from '../../../testing/wine';
import { DESTRUCTIVE, ORDINARY, SLOW_ENCRYPTION } from '../../../testing/windows-workloads';

const STATE = 'C:\\state';
/** Enough for each kind of file in the corpus. */
const BLOCK = 8;
const FILES = 5 * BLOCK;

describeWithWine('the agent under Wine', () => {
  const windows = useWine();
  const scratch = temporaryFolder();
  const server = new RealServer(join(scratch, 'data'));
  let customer: Awaited<ReturnType<RealServer['addCustomer']>>;

  const folders = ['Named', ...[...DESTRUCTIVE, ...ORDINARY].map(({ name }) => name)];
  const folderOf = (name: string) => `C:\\Work\\${name}`;
  const files = new Map(folders.map((name) => [name, [] as string[]]));
  const findings = async (): Promise<CollapsedAlert[]> => [
    ...(await customer.findings()),
    ...(await customer.call('GET', '/wiper/collapsed-alerts/paginated?per_page=500')),
  ];
  const findingsIn = async (name: string) =>
    (await findings()).filter(({ folder, drill }) => folder === folderOf(name) && !drill);

  function start(name: string, script: string) {
    const file = `C:\\tools\\${name}.js`;
    fs.writeFileSync(windows.wine.pathOf(file), script);
    return windows.wine.start([Wine.NODE, file], { cwd: folderOf(name) });
  }

  async function startAgent(key: string, state: string, options: string[] = []) {
    const words = ['run', '--server', server.url, '--key', key, '--state-dir', state, ...options];
    const started = windows.wine.start([Wine.NODE, AGENT, ...words]);
    await eventually(() => expect(started.output()).toContain('Watching'));
    return started;
  }

  beforeAll(async () => {
    await server.start();
    customer = await server.addCustomer();
    // No folder has a copy of another's file, which would make its deletion harmless.
    writeCorpus(join(scratch, 'corpus'), FILES * folders.length).forEach((name, n) => {
      const folder = folders[Math.floor(n / BLOCK) % folders.length]!;
      const path = `${folderOf(folder)}\\${name.replaceAll('/', '\\')}`;
      windows.wine.copyIn(join(scratch, 'corpus', name), path);
      files.get(folder)!.push(path);
    });
    const watch = folders.flatMap((name) => ['--watch', `c:/Work/${name}/`]);
    await startAgent(customer.key, STATE, watch);
  }, 900_000);

  afterAll(async () => {
    await server.stop();
    fs.rmSync(scratch, { recursive: true });
  });

  test('it reports its folders as Windows spells them, and claims nothing that it lacks', async () => {
    const [row] = await eventually(async () => {
      const rows = await customer.agents();
      expect(rows[0]?.coverage?.folders).toEqual(folders.map(folderOf));
      return rows;
    });
    expect(row!.coverage?.sensor).toBe('folder-watch');
    expect(row!.capabilities.join()).not.toMatch(/fanotify|etw|copies|restore|isolate/);
  });

  test('its restore command says that there are no copies', async () => {
    expect(await windows.wine.run([Wine.NODE, AGENT, 'restore', '--state-dir', STATE])).toEqual({
      code: 1,
      output: expect.stringContaining('keeps no copies of files'),
    });
  });

  test('ordinary work raises nothing', async () => {
    const ended = await Promise.all(ORDINARY.map(({ name, script }) => start(name, script).ended));
    expect(ended).toEqual(ORDINARY.map(() => ({ code: 0, output: '' })));
    // Its alert comes after any for the work before it.
    const drill = await windows.wine.run([
      Wine.NODE,
      AGENT,
      'drill',
      'wiper',
      '--state-dir',
      STATE,
    ]);
    expect(drill.output).toContain('Detected. The server has the alert');
    expect((await findings()).filter(({ drill }) => !drill)).toEqual([]);
  });

  test('a drill from the command line is detected, and leaves nothing', async () => {
    const { code, output } = await windows.wine.run([
      ...[Wine.NODE, AGENT, 'drill', 'ransomware'],
      ...['--state-dir', STATE, '--watch', 'c:\\WORK\\Named'],
    ]);
    expect(output).toContain('Detected. The server has the alert');
    expect(code).toBe(0);
    await eventually(() =>
      expect(fs.readdirSync(windows.wine.pathOf(folderOf('Named'))).join()).not.toContain('drill'),
    );
  });

  test.each(['ransomware', 'wiper'] as const)('the console runs a %s drill', async (kind) => {
    const [row] = await customer.agents();
    const drills = async () =>
      new Set(
        (await findings()).flatMap(({ drill, variant, files }) =>
          drill && variant === kind ? win32.dirname(files[0]!.path) : [],
        ),
      ).size;
    const before = await drills();
    const command = await customer.command(row!.entity_id, {
      command_type: 'run_drill',
      data: { kind },
    });
    expect(JSON.stringify(command)).toContain('Detected. The server has the alert');
    expect(await drills()).toBe(before + 1);
  });

  test('a script that encrypts files is reported with its process, and its damage is listed', async () => {
    await eventually(async () => {
      const [row] = await customer.agents();
      expect(row!.coverage?.problems[0]?.cause).toMatch(/^This host only alerts/);
    });
    const script = start('Named', SLOW_ENCRYPTION);
    await eventually(() => expect(script.output()).toMatch(/^\d+\s+$/));
    await eventually(async () => {
      expect(await findingsIn('Named')).toContainEqual(
        expect.objectContaining({
          level: 'alert',
          variant: 'ransomware',
          response: expect.objectContaining({ action: 'none' }),
          process: expect.objectContaining({
            attribution: 'probable',
            pid: Number(script.output()),
            path: Wine.NODE,
            script: 'C:\\tools\\Named.js',
          }),
        }),
      );
    });
    await eventually(async () => {
      const damage: DamagedFile[] = await customer.call('GET', '/damage/files?per_page=500');
      const listed = damage.filter(({ drill }) => !drill);
      expect(listed.map(({ path }) => path).sort()).toEqual(files.get('Named')!.sort());
      expect(listed.map(({ recovery }) => recovery)).not.toContain('kept');
    });
    // Without ETW every file is watched all the same.
    expect(JSON.stringify(await customer.call('GET', '/damage/gaps'))).not.toMatch(/ETW/);
  });

  test.each(DESTRUCTIVE)('$name is reported as $expected', async ({ name, script, expected }) => {
    expect(await start(name, script).ended).toEqual({ code: 0, output: '' });
    const alerts = await eventually(async () => {
      const found = (await findingsIn(name)).filter(({ level }) => level === 'alert');
      expect(found).not.toEqual([]);
      return found;
    });
    expect(new Set(alerts.map(({ variant }) => variant))).toEqual(new Set([expected]));
    // A script that is too quick for its handles to be seen has no name, and never another's.
    for (const { process } of alerts)
      expect([undefined, `C:\\tools\\${name}.js`]).toContain(process.script);
  });

  test("without --watch it watches the users' profiles, and keeps decoys there", async () => {
    const other = await server.addCustomer();
    const profiles = await startAgent(other.key, 'C:\\other-state');
    expect(profiles.output()).toContain('Watching C:\\users (');
    const [row] = await other.agents();
    const decoy = windows.wine.pathOf(`C:\\users\\${DECOY_NAME}`);
    for (const value of [true, false]) {
      await other.command(row!.entity_id, {
        command_type: 'setting',
        data: { key: 'decoys', value },
      });
      await eventually(() => expect(fs.existsSync(decoy)).toBe(value));
    }
    expect(await other.findings()).toEqual([]);
  });
});
