/** The built agent under Wine, with the real server. */
import fs from 'node:fs';
import { join } from 'node:path';
import { writeCorpus } from '../../../../../bench/detection/corpus';
import { Wine, type WindowsProgram } from '../../../../../tooling/wine';
import { RealServer } from '../../../testing/real-server';
import { eventually, temporaryFolder } from '../../../testing/scratch';
import { AGENT, describeWithWine, useWine } from '../../../testing/wine';
import { DESTRUCTIVE, ORDINARY, SLOW_ENCRYPTION } from '../../../testing/windows-workloads';

const STATE = 'C:\\state';
const FILES = 48;

describeWithWine('the agent under Wine', () => {
  const windows = useWine();
  const scratch = temporaryFolder();
  const server = new RealServer(join(scratch, 'data'));
  let customer: Awaited<ReturnType<RealServer['addCustomer']>>;
  let agent: WindowsProgram;
  let names: string[];

  const folders = ['Named', ...[...DESTRUCTIVE, ...ORDINARY].map(({ name }) => name)];
  const folderOf = (name: string) => `C:\\Work\\${name}`;
  const findingsIn = async (name: string) =>
    (await customer.findings()).filter((finding) =>
      JSON.stringify(finding).includes(JSON.stringify(folderOf(name)).slice(1, -1)),
    );

  function start(name: string, script: string) {
    const file = `C:\\tools\\${name}.js`;
    fs.writeFileSync(windows.wine.pathOf(file), script);
    return windows.wine.start([Wine.NODE, file], { cwd: folderOf(name) });
  }

  beforeAll(async () => {
    await server.start();
    customer = await server.addCustomer();
    names = writeCorpus(join(scratch, 'corpus'), FILES);
    for (const name of folders) windows.wine.copyIn(join(scratch, 'corpus'), folderOf(name));
    agent = windows.wine.start([
      ...[Wine.NODE, AGENT, 'run', '--server', server.url, '--key', customer.key],
      ...['--state-dir', STATE, ...folders.flatMap((name) => ['--watch', `c:/Work/${name}/`])],
    ]);
    await eventually(() => expect(agent.output()).toContain('Watching'));
  }, 120_000);

  afterAll(async () => {
    console.log(agent.output(), JSON.stringify((await customer.findings())[0]), JSON.stringify(await customer.agents()));
    await server.stop();
    fs.rmSync(scratch, { recursive: true });
  });

  test('explore', async () => {
    for (const { name, script } of [...ORDINARY, ...DESTRUCTIVE])
      expect(await start(name, script).ended).toEqual({ code: 0, output: '' });
    const slow = start('Named', SLOW_ENCRYPTION);
    await eventually(() => expect(slow.output()).toMatch(/\d/));
    for (const kind of ['ransomware', 'wiper']) console.log(await windows.wine.run([Wine.NODE, AGENT, 'drill', kind, '--state-dir', STATE]));
  }, 120000);
});
