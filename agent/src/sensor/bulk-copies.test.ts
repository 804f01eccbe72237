import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { openKernel, testWithKernel } from '../testing/kernel';
import { eventually, scratchFolder, shell, writeDocuments } from '../testing/scratch';
import { watch } from '../testing/sensor';

const FILES = 400;

/** This process copies `old` to `new`, while the sensor has no CPU to spare until the test says so. */
async function copyOverBudget() {
  const folder = scratchFolder();
  const [old, copy] = [join(folder, 'old'), join(folder, 'new')];
  for (let n = 0; n < FILES / 20; n++) {
    fs.mkdirSync(join(old, `part${n}`), { recursive: true });
    writeDocuments(join(old, `part${n}`), 20);
  }
  const budget = { isSpent: true, update: () => {} };
  const watching = await watch([folder], { kernel: openKernel(), budget });
  fs.cpSync(old, copy, { recursive: true });
  await eventually(() => expect(watching.events.length).toBeGreaterThan(0));
  return { ...watching, folder, old, copy, budget };
}

testWithKernel('a large copy waits for spare CPU, and is then read in full', async () => {
  const { sensor, events, budget } = await copyOverBudget();
  expect([events.length < FILES, sensor.hasCaughtUp()]).toEqual([true, false]);
  budget.isSpent = false;
  await eventually(() => expect(sensor.hasCaughtUp()).toBe(true));
  expect([sensor.fileCount, events.length]).toEqual([2 * FILES, FILES]);
});

testWithKernel("no damage waits for a copy, nor does another process's new file", async () => {
  const { sensor, folder, old, sees } = await copyOverBudget();
  const path = join(old, 'part3/doc3.txt');
  fs.writeFileSync(path, randomBytes(500));
  await sees({ kind: 'file.modified', path, after: { random: true } });
  await shell(folder, 'echo other > note.txt');
  await sees({ path: join(folder, 'note.txt') });
  expect(sensor.fileCount).toBeLessThan(2 * FILES);
});

testWithKernel(
  'the deletion of an old file is reported after every copy made before it',
  async () => {
    const { folder, events } = await copyOverBudget();
    await shell(folder, 'rm -r old');
    await eventually(() => expect(events).toHaveLength(2 * FILES));
    expect(events.findIndex(({ kind }) => kind === 'file.deleted')).toBe(FILES);
  },
);

testWithKernel('a deletion that follows a random-looking copy does not wait', async () => {
  const { sensor, old, sees } = await copyOverBudget();
  await shell(old, 'head -c 500 /dev/urandom > 5f3a; rm part1/doc1.txt');
  await sees({ kind: 'file.deleted', path: join(old, 'part1/doc1.txt') });
  expect(sensor.fileCount).toBeLessThan(2 * FILES);
});

testWithKernel('a copy that is removed before it was read leaves nothing behind', async () => {
  const { sensor, folder, events } = await copyOverBudget();
  await shell(folder, 'rm -r new');
  await eventually(() => expect([sensor.hasCaughtUp(), sensor.fileCount]).toEqual([true, FILES]));
  expect(events.filter(({ recent }) => !recent)).toEqual([]);
});

testWithKernel('a copy that waits for long is a gap in coverage', async () => {
  const { sensor } = await copyOverBudget();
  expect(sensor.coverage.problems).toEqual([]);
  const later = jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 6000);
  const { problems } = sensor.coverage;
  later.mockRestore();
  expect(problems).toMatchObject([{ cause: expect.stringContaining('not yet watched') }]);
});
