import fs from 'node:fs';
import { Failure } from '../failure';
import { buildAgent, startNode } from '../testing/programs';
import { scratchFolder } from '../testing/scratch';
import { runSelfTest } from './self-test';

test('a check that fails says why, costs only itself, and leaves no folder', async () => {
  const lines: string[] = [];
  const folders: string[] = [];
  const fails = (folder: string) => {
    folders.push(folder);
    throw new Failure('it is broken.');
  };
  const checks = [
    { name: 'One', run: fails },
    { name: 'Two', run: () => 'it works' },
  ];
  const stop = new AbortController();
  expect(await runSelfTest(checks, (line) => lines.push(line), stop.signal)).toBe(false);
  expect(lines).toEqual([
    'FAILED  One: it is broken.',
    'passed  Two: it works.',
    '1 of 2 checks failed.',
  ]);
  expect(folders.map(fs.existsSync)).toEqual([false]);

  stop.abort();
  await expect(runSelfTest(checks, () => {}, stop.signal)).rejects.toThrow('interrupted');
});

test('on Linux, an ordinary user is told which checks take root', async () => {
  const [folder, temporary] = [scratchFolder(), scratchFolder()];
  fs.chmodSync(temporary, 0o777);
  const nobody = process.getuid!() === 0 ? 65534 : undefined;
  const { code, output } = await startNode(
    [buildAgent(folder), 'self-test'],
    { TMPDIR: temporary },
    nobody,
  ).ended;
  expect(output).toMatch(/^FAILED {2}Naming the writer: .* as root\.$/m);
  expect(output).toMatch(/^passed {2}Suspend, resume and kill: /m);
  expect(output).toMatch(/^2 of 8 checks failed\.$/m);
  expect([code, fs.readdirSync(temporary)]).toEqual([1, []]);
});
