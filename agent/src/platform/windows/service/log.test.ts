import fs from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../testing/scratch';
import { BoundedLog } from './log';

test('the log keeps its latest lines in two files of a bounded size', () => {
  const folder = scratchFolder();
  const log = new BoundedLog(join(folder, 'agent.log'), 200);
  for (let n = 1; n <= 100; n++) log.write(`line ${n}`);
  const texts = ['agent.log.1', 'agent.log'].map((name) =>
    fs.readFileSync(join(folder, name), 'utf8'),
  );
  expect(fs.readdirSync(folder)).toHaveLength(2);
  expect(Math.max(...texts.map((text) => text.length))).toBeLessThanOrEqual(200);
  expect(texts.join('')).toMatch(/ line 95\r\n(.* line \d+\r\n){4}.* line 100\r\n$/);
});
