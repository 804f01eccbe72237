import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { WINDOWS_NODE, Wine } from '../../../../../tooling/wine';
import { buildIdleProgram } from '../../../testing/windows-programs';
import { AGENT, describeWithWine, useWine } from '../../../testing/wine';

describeWithWine('under Wine', () => {
  const windows = useWine();
  beforeAll(() => buildIdleProgram(windows.wine, 'C:\\tools\\lsass.exe'));

  /** Children end with the script, as Node puts them in its job. */
  const evaluate = (body: string) =>
    windows.evaluate(`
      import { spawn } from 'node:child_process';
      import fs from 'node:fs';
      import { processes } from './platform/windows/process-inspector';
      import { processControl } from './platform/windows/processes/process-control';
      import { waitFor } from './platform/self-check';
      import { describeSuspect } from './processes/describe';
      import { isAllowed, withAllHashes } from './response/allowed';
      const until = (read) => waitFor(read, String(read), 45_000);
      const start = async (program, args = [], options = {}) => {
        const { pid } = spawn(program, args, { stdio: 'ignore', ...options });
        await until(() => processes.argumentsOf(pid).length > 0);
        return processes.statusOf(pid);
      };
      const codeOf = (act) => { try { act(); } catch (error) { return error.code; } };
      (async () => { ${body} })().then((answer) => {
        console.log(JSON.stringify(answer));
        process.exit();
      });
    `);

  test('a process comes with its path, command line, script, user, parents, hash and signer, by which it can be allowed', async () => {
    const described = await evaluate(String.raw`
      fs.mkdirSync('C:\\my jobs');
      fs.writeFileSync('C:\\my jobs\\jöb.js', 'fs = require("fs"); fs.writeFileSync("up", ""); setInterval(() => 0, 1000)');
      const child = await start(process.execPath, ['jöb.js', 'a "b"', '/password:c'], { cwd: 'C:\\my jobs' });
      await until(() => fs.existsSync('C:\\my jobs\\up'));
      const suspect = describeSuspect(processes, child.pid);
      const allowed = [{ signer: 'openjs foundation' }, { parent_signer: 'OpenJS Foundation' }, { signer: 'Another' }].map((entry) =>
        isAllowed(processes, { allow_list: [], allow_list_by_parent: [], [entry.signer ? 'allow_list' : 'allow_list_by_parent']: [{ id: '1', ...entry }] }, suspect, 'ransomware'));
      return { ...withAllHashes(processes, suspect), allowed };
    `);
    const program = {
      path: Wine.NODE,
      sha256: createHash('sha256').update(fs.readFileSync(WINDOWS_NODE)).digest('hex'),
      signer: 'OpenJS Foundation',
      user: expect.stringMatching(/^[^\\]+\\[^\\]+$/),
    };
    expect(described).toMatchObject({
      ...program,
      command_line: String.raw`C:\tools\node.exe jöb.js "a \"b\"" /password:[redacted]`,
      script: 'C:\\my jobs\\jöb.js',
      parents: [program],
      allowed: [true, true, false],
    });
  });

  test('an action needs the right start time, and one Resume ends any number of suspensions', async () => {
    const answer = await evaluate(String.raw`
      const child = await start('C:\\tools\\lsass.exe');
      const state = () => (!processes.isRunning(child) ? 'ended' : processes.statusOf(child.pid).stopped ? 'suspended' : 'running');
      const earlier = { ...child, start_time: String(BigInt(child.start_time) - 1n) };
      const refused = [earlier, { ...child, pid: child.pid + 1 }].flatMap((other) =>
        ['suspend', 'kill'].map((action) => codeOf(() => processControl[action](other))));
      const states = [state()];
      for (const action of ['suspend', 'suspend', 'resume', 'resume', 'suspend']) {
        processControl[action](child);
        states.push(state());
      }
      processControl.kill(child);
      await until(() => state() === 'ended');
      return { refused, states, again: codeOf(() => processControl.kill(child)) };
    `);
    expect(answer).toEqual({
      refused: ['ESRCH', 'ESRCH', 'ESRCH', 'ESRCH'],
      states: ['running', 'suspended', 'suspended', 'running', 'running', 'suspended'],
      again: 'ESRCH',
    });
  });

  test("Windows' own processes are spared, and a program that borrows such a name is not", async () => {
    const answer = await evaluate(String.raw`
      const borrower = await start('C:\\tools\\lsass.exe');
      const services = processes.ids().map(processes.statusOf).find((each) => each?.name === 'services.exe');
      return [services, borrower, processes.statusOf(process.pid)].map(processControl.protectedAs);
    `);
    expect(answer).toEqual(['part of Windows', null, 'the agent itself']);
  });

  test("imports are read from a program's file, and a malformed or huge one costs only itself", async () => {
    const cmd = fs.readFileSync(windows.wine.pathOf('C:\\windows\\system32\\cmd.exe'));
    const headers = cmd.readUInt32LE(0x3c);
    const changed = (offset: number) => Buffer.from(cmd).fill(0xff, offset, offset + 4);
    const files = {
      empty: Buffer.alloc(0),
      text: Buffer.from('MZ and then no more'),
      cut: cmd.subarray(0, 700),
      headersElsewhere: changed(0x3c),
      tooManySections: changed(headers + 6),
      importsElsewhere: changed(headers + 144),
      huge: cmd,
    };
    const pathOf = (name: string) => windows.wine.pathOf(`C:\\tools\\${name}.exe`);
    for (const [name, bytes] of Object.entries(files)) fs.writeFileSync(pathOf(name), bytes);
    fs.truncateSync(pathOf('huge'), 5 * 2 ** 30);

    const answers = await evaluate(String.raw`
      const { importedDllsOf, signerOf, originalNameOf } = processes.executables;
      return ${JSON.stringify([...Object.keys(files), 'missing'])}.map((name) => {
        const file = 'C:\\tools\\' + name + '.exe';
        return [name, importedDllsOf(file)?.includes('kernel32.dll') || signerOf(file) || originalNameOf(file)];
      });
    `);
    expect(answers.filter(([, found]: unknown[]) => found)).toEqual([['huge', true]]);
  });

  test('self-test fails what Wine only pretends or lacks, passes the rest, and leaves nothing', async () => {
    fs.mkdirSync(windows.wine.pathOf('C:\\scratch'));
    const { code, output } = await windows.wine.run([
      'cmd',
      '/c',
      `set TEMP=C:\\scratch&& set TMP=C:\\scratch&& ${Wine.NODE} ${AGENT} self-test`,
    ]);
    const named = (result: string) =>
      [...output.matchAll(new RegExp(`^${result}  ([^:]+):`, 'gm'))].map(([, name]) => name);
    expect(named('FAILED')).toEqual([
      'Naming the writer',
      "A signature in Windows' catalogs",
      "The state folder's access list",
    ]);
    expect(output).toMatch(/Naming the writer: .*ETW.* failed its self-test/);
    expect(named('passed')).toEqual(
      expect.arrayContaining([
        'Watching a folder',
        'Seeing a process start',
        'Finding who holds a file',
        'Suspend, resume and kill',
        "A program's own signature",
        'Metrics',
      ]),
    );
    expect(code).toBe(1);
    expect(fs.readdirSync(windows.wine.pathOf('C:\\scratch'))).toEqual([]);
  }, 900_000);
});
