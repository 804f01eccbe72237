/** Against a stand-in for ETW. The real one has never been run. */
import fs from 'node:fs';
import type { CollapsedAlert } from '@redoubt/shared-contracts/alerts';
import { Wine } from '../../../../../tooling/wine';
import { useBuiltPrograms } from '../../../testing/real-server';
import { afterTest, eventually, writeDocuments } from '../../../testing/scratch';
import {
  buildEtwStandIn,
  buildIdleProgram,
  withEtwStandIn,
} from '../../../testing/windows-programs';
import { AGENT, describeWithWine, useWine } from '../../../testing/wine';

/** Replaces the content of its scratch files, and tells the stand-in what the kernel would have seen. */
const WORKLOAD = String.raw`
  const fs = require('fs');
  const folder = process.argv[2];
  const names = fs.readdirSync(folder);
  setInterval(() => {
    const name = names.pop();
    if (!name) return;
    const [path, who] = [folder + '\\' + name, [process.pid, Date.now(), names.length + 1].join(' ')];
    fs.appendFileSync('C:\\etw\\journal', 'open ' + who + ' 16777216 |' + path + '\nwrite ' + who + ' 0 |\n');
    fs.writeFileSync(path, require('crypto').randomBytes(4096), { flag: 'r+' });
  }, 100);
`;

describeWithWine('under Wine', () => {
  const windows = useWine();
  const built = useBuiltPrograms();
  const pathOf = (path: string) => windows.wine.pathOf(path);
  const sessions = () => fs.readdirSync(pathOf('C:\\etw\\sessions'));
  beforeAll(() => {
    buildEtwStandIn(windows.wine);
    withEtwStandIn(windows.wine, AGENT);
  });

  /** Sets one of the stand-in's switches. Returns what clears it. */
  function steer(name: string) {
    const clear = () => fs.rmSync(pathOf(`C:\\etw\\${name}`), { force: true });
    fs.writeFileSync(pathOf(`C:\\etw\\${name}`), '');
    afterTest(clear);
    return clear;
  }

  async function evaluate(body: string) {
    const script = windows.script(`
      import fs from 'node:fs';
      import { probe } from './platform/windows/etw/probe';
      import { TraceProcess } from './platform/windows/etw/trace-process';
      import { waitFor } from './platform/self-check';
      (async () => { ${body} })().then((answer) => console.log(JSON.stringify(answer)));
    `);
    const { code, output } = await windows.wine.run([
      Wine.NODE,
      withEtwStandIn(windows.wine, script),
    ]);
    if (code !== 0) throw new Error(output);
    return JSON.parse(output);
  }

  test('events are decoded to who did what to which path', async () => {
    const [OPEN, OVERWRITE, DELETE_ON_CLOSE, PAGING] = [1 << 24, 5 << 24, 0x1000, 2];
    const journal = [
      ['open', 100, 1, OPEN, 'C:\\docs\\only read.txt'],
      ['open', 100, 2, OPEN, 'C:\\docs\\Prüfung 文.txt::$DATA'],
      ['write', 104, 2, 0, ''],
      ['write', 108, 2, PAGING, ''],
      ['short-write', 108, 2, 0, ''],
      ['later-write', 108, 2, 0, ''],
      ['write', 108, 99, 0, ''],
      ['rename', 104, 2, 0, 'C:\\docs\\renamed'],
      ['write', 104, 2, 0, ''],
      ['name', 4, 3, 0, 'C:\\docs\\opened earlier'],
      ['write', 112, 3, 0, ''],
      ['unname', 4, 3, 0, 'C:\\docs\\opened earlier'],
      ['write', 108, 3, 0, ''],
      ['open', 116, 2, OVERWRITE, '\\Device\\Mup\\;LanmanRedirector\\;X:01\\files\\share\\a'],
      ['open', 116, 4, OPEN | DELETE_ON_CLOSE, 'C:\\docs\\brief'],
      ['create', 116, 5, 0, '\\Device\\NamedPipe\\a'],
      ['create', 116, 6, 0, 'C:\\docs\\new'],
      ['delete', 120, 7, 0, 'C:\\docs\\old'],
      ['start', 120, 0, 124, ''],
    ].map(
      ([act, pid, object, number, path], n) =>
        `${act} ${pid} ${n * 1000} ${object} ${number} |${path}\n`,
    );
    const operations = await evaluate(String.raw`
      const trace = new TraceProcess();
      const operations = [];
      await waitFor(() => trace.isReady || trace.endedBecause, 'no start', 45_000);
      trace.on('operation', (operation) => operations.push(operation));
      fs.appendFileSync('C:\\etw\\journal', ${JSON.stringify(journal.join(''))});
      await trace.sync();
      trace.close();
      return operations;
    `);
    expect(operations).toMatchObject([
      { action: 'write', pid: 104, path: 'C:\\docs\\Prüfung 文.txt', at: 2000 },
      { action: 'remove', pid: 104, path: 'C:\\docs\\Prüfung 文.txt' },
      { action: 'add', pid: 104, path: 'C:\\docs\\renamed' },
      { action: 'write', pid: 104, path: 'C:\\docs\\renamed' },
      { action: 'write', pid: 112, path: 'C:\\docs\\opened earlier' },
      { action: 'write', pid: 116, path: '\\\\files\\share\\a' },
      { action: 'remove', pid: 116, path: 'C:\\docs\\brief' },
      { action: 'add', pid: 116, path: 'C:\\docs\\new' },
      { action: 'remove', pid: 120, path: 'C:\\docs\\old' },
      { action: 'start', pid: 124, creator: 120 },
    ]);
    expect(sessions()).toEqual([]);
  });

  test('each way of failing has its cause, and no session is left, not even an abandoned one', async () => {
    fs.writeFileSync(pathOf('C:\\etw\\sessions\\Redoubt-99996'), '');
    fs.writeFileSync(pathOf('C:\\etw\\sessions\\Another product'), '');
    afterTest(() => fs.rmSync(pathOf('C:\\etw\\sessions\\Another product')));
    const causes = await evaluate(String.raw`
      const causes = [];
      for (const name of ['nothing', 'blind', 'wrong-process', 'lose-buffers', 'crash']) {
        fs.writeFileSync('C:\\etw\\' + name, '');
        const trace = new TraceProcess();
        causes.push(await probe(trace).then(() => 'passed', (error) => error.message));
        trace.close();
        fs.rmSync('C:\\etw\\' + name);
      }
      return causes;
    `);
    expect(causes).toEqual([
      'passed',
      'it did not report a test write',
      'it named the wrong process for a test write',
      'it has lost events',
      'its process has crashed or was ended',
    ]);
    expect(sessions()).toEqual(['Another product']);
  }, 900_000);

  describe('a running agent', () => {
    const DOCS = 'C:\\docs';
    let customer: Awaited<ReturnType<typeof built.server.addCustomer>>;
    let agent: ReturnType<Wine['start']>;
    const row = async () => (await customer.agents())[0];
    const startAgent = () => {
      const options = ['--server', built.server.url, '--key', customer.key];
      agent = windows.wine.start([Wine.NODE, AGENT, 'run', ...options, '--state-dir', 'C:\\state']);
    };
    const start = (...command: string[]) => {
      const program = windows.wine.start(command);
      afterTest(() => program.child.kill('SIGKILL'));
      return program;
    };
    const findingOf = (text: string, prefix = '') =>
      eventually(async () => {
        const findings: CollapsedAlert[] = await customer.call(
          'GET',
          `${prefix}/collapsed-alerts/paginated`,
        );
        const found = findings.find(({ process }) => process.command_line?.includes(text));
        if (!found) throw new Error(`No finding names ${text}. The agent said: ${agent.output()}`);
        return found;
      });

    beforeAll(async () => {
      fs.mkdirSync(pathOf(DOCS));
      fs.mkdirSync(pathOf('C:\\jobs'));
      for (const file of writeDocuments(pathOf(DOCS), 400))
        fs.appendFileSync(file, 'Plain words. '.repeat(300));
      buildIdleProgram(windows.wine, 'C:\\tools\\vssadmin.exe');
      buildIdleProgram(windows.wine, 'C:\\tools\\renamed.exe', 'CIPHER.EXE');

      customer = await built.server.addCustomer();
      await customer.call('PUT', '/settings', {
        settings: { alert_only_mode: false, wiper_alert_only_mode: false, watch_folders: [DOCS] },
      });
      const data = JSON.stringify({
        signer_name: 'OpenJS Foundation',
        pe_import_dll: ['ws2_32.dll'],
        syntax: 'node',
      });
      const { entity_id } = await customer.call('POST', '/exec_script', {
        name: 'Signed Node',
        data,
      });
      const inJobs = { script_pattern: 'c:\\JOBS\\*' };
      await customer.call('POST', '/script_policy', {
        ...inJobs,
        name: 'Signed',
        action: 'block',
        exec_script_id: entity_id,
        priority: 1,
      });
      await customer.call('POST', '/script_policy', {
        ...inJobs,
        name: 'Others',
        action: 'alert',
        priority: 2,
      });
      startAgent();
      await eventually(async () => {
        expect(agent.output()).toMatch(/^Watching /m);
        expect(await row()).toMatchObject({
          policy_applied: true,
          coverage: { sensor: 'etw', problems: [] },
        });
      });
    }, 900_000);

    test('names the writer for certain, and suspends it by itself', async () => {
      expect((await row()).capabilities).toContain('etw');
      fs.writeFileSync(pathOf('C:\\tools\\workload.js'), WORKLOAD);
      const workload = start(Wine.NODE, 'C:\\tools\\workload.js', DOCS);
      const { process, response } = await findingOf('workload.js', '/wiper');
      expect(response).toEqual({ action: 'suspended' });
      expect(process).toMatchObject({
        attribution: 'certain',
        script: 'C:\\tools\\workload.js',
        signer: 'OpenJS Foundation',
      });

      const { entity_id } = await row();
      const data = { pid: process.pid!, start_time: process.start_time! };
      await eventually(async () => expect((await row()).suspended_processes).toMatchObject([data]));
      expect(await customer.command(entity_id, { command_type: 'kill', data })).toMatchObject({
        state: 'done',
      });
      expect((await workload.ended).code).toBe(1);
    }, 900_000);

    test('suspends a command that destroys shadow copies', async () => {
      start('C:\\tools\\vssadmin.exe', 'delete', 'shadows', '/for=c:');
      expect((await findingOf('/for=c:')).response).toEqual({ action: 'suspended' });
    });

    test('blocks a script by the signer and imports of its interpreter, which a changed copy lacks', async () => {
      const node = fs.readFileSync(pathOf(Wine.NODE));
      fs.writeFileSync(pathOf('C:\\tools\\changed.exe'), node.fill('!', 0x50, 0x51));
      for (const name of ['signed.js', 'changed.js'])
        fs.writeFileSync(pathOf(`C:\\jobs\\${name}`), 'setTimeout(() => 0, 120000)');
      fs.writeFileSync(pathOf('C:\\jobs\\job.bat'), '@C:\\tools\\renamed.exe\r\n');

      const signed = start(Wine.NODE, 'C:\\jobs\\signed.js');
      start('C:\\tools\\changed.exe', 'C:\\jobs\\changed.js');
      start('cmd', '/c', 'C:\\jobs\\job.bat');
      expect(await findingOf('signed.js')).toMatchObject({
        rule: { title: 'Signed' },
        response: { action: 'killed' },
      });
      expect((await signed.ended).code).toBe(1);
      const changed = await findingOf('changed.js');
      expect([changed.rule.title, changed.process.signer]).toEqual(['Others', undefined]);
      expect(await findingOf('job.bat')).toMatchObject({
        rule: { title: 'Others' },
        process: { script: 'C:\\jobs\\job.bat' },
      });
    }, 900_000);

    test('only alerts once events are lost, also for destructive commands, until ETW passes again', async () => {
      const clear = steer('lose-events');
      await eventually(async () => {
        const { capabilities, coverage } = await row();
        expect(capabilities).not.toContain('etw');
        expect(coverage).toMatchObject({
          sensor: 'folder-watch',
          problems: [{ cause: expect.stringMatching(/only alerts.*it has lost events/) }],
        });
      });

      start('C:\\tools\\vssadmin.exe', 'delete', 'shadows', '/all', '/quiet');
      expect(await findingOf('shadows /all')).toMatchObject({
        level: 'alert',
        rule: { technique: 'T1490' },
        process: { path: 'C:\\tools\\vssadmin.exe' },
        response: { action: 'none', reason: expect.stringContaining('only alerts') },
      });
      start('C:\\tools\\renamed.exe', '/w:C:\\docs');
      expect(await findingOf('renamed.exe /w', '/wiper')).toMatchObject({ level: 'alert' });

      clear();
      await eventually(async () => expect((await row()).capabilities).toContain('etw'));
    }, 900_000);

    test('sends metrics, leaves no session when it is killed, and reports that at its next start', async () => {
      await eventually(async () => {
        const [latest] = await customer.call('GET', '/performance-metrics');
        expect(latest.agent_memory).toBeGreaterThan(10_000_000);
        expect(latest).toMatchObject({
          host_cpu: expect.any(Number),
          host_memory: expect.any(Number),
        });
      });
      expect(sessions()).toHaveLength(1);
      agent.child.kill('SIGKILL');
      await eventually(() => expect(sessions()).toEqual([]));
      startAgent();
      await eventually(async () =>
        expect(await customer.call('GET', '/crash_logs')).toMatchObject([
          { cause: 'unclean_exit' },
        ]),
      );
    }, 900_000);
  });
});
