import { tmpdir } from 'node:os';
import { Command } from './shell-command';

test('output and errors keep the order in which they were written', async () => {
  const line = 'for n in 1 2 3; do echo "error $n" >&2; echo "output $n"; done';
  const command = new Command(line, { cwd: tmpdir(), env: { PATH: process.env.PATH } });
  expect(await command.succeeds()).toBe([1, 2, 3].map((n) => `error ${n}\noutput ${n}\n`).join(''));
});
