import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { openKernel, testWithKernel } from '../testing/kernel';
import { eventually, scratchFolder, shell, writeDocuments } from '../testing/scratch';
import { watch } from '../testing/sensor';

/** `now` and `app/live` lead to `app/one`, whose `files` has a document that `app/two` lacks. */
function layOut() {
  const top = scratchFolder();
  for (const release of ['one', 'two']) {
    fs.mkdirSync(join(top, 'app', release, 'files/inner'), { recursive: true });
    writeDocuments(join(top, 'app', release, 'files/inner'), 3);
  }
  writeDocuments(join(top, 'app/one/files'), 1, 'only');
  fs.symlinkSync('one', join(top, 'app/live'));
  fs.symlinkSync(join(top, 'app/live/files'), join(top, 'now'));
  return top;
}

const [ONE, TWO] = ['app/one/files', 'app/two/files'];
const REPLACEMENTS = [
  ['its parent is swapped', ONE, 'mv app/one app/old; mv app/two app/one', ONE],
  ['a far ancestor is copied and swapped', TWO, 'cp -a app new; mv app old; mv new app', TWO],
  ['it is swapped itself', ONE, `mv ${ONE} old; mv ${TWO} ${ONE}`, ONE],
  [
    'its way is made again later',
    ONE,
    `mv app old; sleep 0.1; mkdir -p app/one; mv old/two/files app/one`,
    ONE,
  ],
  ['its link is repointed', 'now', `ln -sfn ${TWO} now`, TWO],
  ['a link on the way is repointed', 'app/live/files', 'ln -sfn two app/live', TWO],
  ['a link behind a link is repointed', 'now', 'ln -sfn two app/live; rm -r app/one', TWO],
  ['an ancestor becomes a link', ONE, 'mv app/one old; ln -s two app/one', TWO],
];

describe.each([
  ['folder watching', test, () => ({})],
  ['fanotify', testWithKernel, () => ({ kernel: openKernel() })],
])('with %s', (_name, it, options) => {
  it.each(REPLACEMENTS)(
    'a path is watched again, and nothing counts as deleted, when %s',
    async (_case, given, script, real) => {
      const top = layOut();
      const coverages: object[] = [];
      const { sensor, events, sees } = await watch([join(top, given)], {
        ...options(),
        onFoldersChange: () => coverages.push(sensor.coverage),
      });
      await shell(top, script);
      const folder = join(top, real);
      await eventually(() =>
        expect(coverages.slice(-2)).toMatchObject([
          { problems: [{ folder, cause: expect.stringContaining('not yet read') }] },
          { folders: [folder], problems: [] },
        ]),
      );
      expect([sensor.fileCount, events]).toEqual([3, []]);

      const path = join(folder, 'inner/doc0.txt');
      fs.appendFileSync(path, 'more');
      await sees({ kind: 'file.modified', path, folder, before: { size: 8 }, recent: false });
    },
  );

  it('a link that leads nowhere is a problem, though its old folder is still there', async () => {
    const top = layOut();
    const folder = join(top, 'now');
    const { sensor } = await watch([folder], options());
    await shell(top, 'ln -sfn three app/live');
    await eventually(() =>
      expect(sensor.coverage).toMatchObject({
        folders: [],
        problems: [{ folder, cause: 'The folder no longer exists.' }],
      }),
    );
    await shell(top, 'mkdir -p app/three/files');
    await eventually(() =>
      expect(sensor.coverage).toMatchObject({ folders: [`${top}/app/three/files`], problems: [] }),
    );
  });

  it('files that are deleted with an ancestor are reported, however late the agent looks', async () => {
    const top = layOut();
    const { events } = await watch([join(top, ONE)], options());
    execFileSync('sh', ['-c', `rm -r app; mkdir -p ${ONE}`], { cwd: top });
    await eventually(() =>
      expect(
        events.filter((event) => event.kind === 'file.deleted' && event.before && !event.moved),
      ).toHaveLength(4),
    );
  });
});

testWithKernel('a mount over an ancestor is followed, and so is its end', async () => {
  const top = layOut();
  const { sensor, events, sees } = await watch([join(top, ONE)], { kernel: openKernel() });
  execFileSync('mount', ['--bind', 'app/two', 'app/one'], { cwd: top });
  try {
    await eventually(() => expect([sensor.fileCount, sensor.coverage.problems]).toEqual([3, []]));
  } finally {
    execFileSync('umount', ['app/one'], { cwd: top });
  }
  await eventually(() => expect([sensor.fileCount, events]).toEqual([4, []]));
  const path = join(top, ONE, 'only0.txt');
  fs.appendFileSync(path, 'more');
  await sees({ kind: 'file.modified', path });
});

test("an organization's folder that is absent is no problem, and is watched once it is made", async () => {
  const top = scratchFolder();
  const { sensor } = await watch([]);
  await sensor.watch([join(top, 'var/www')], [], true);
  expect(sensor.coverage).toMatchObject({ folders: [], problems: [] });
  fs.mkdirSync(join(top, 'var/www'), { recursive: true });
  await eventually(() => expect(sensor.coverage.folders).toEqual([join(top, 'var/www')]));
});

test('a link cannot lead the agent into its own state', async () => {
  const top = layOut();
  const { sensor } = await watch([join(top, 'now')], { excluded: [join(top, 'app/two')] });
  await shell(top, 'ln -sfn two app/live');
  await eventually(() =>
    expect(sensor.coverage).toMatchObject({
      folders: [],
      problems: [{ cause: expect.stringContaining("the agent's own state") }],
    }),
  );
});
