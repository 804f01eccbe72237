import fs from 'node:fs';
import { join } from 'node:path';
import { afterTest, eventually, scratchFolder, shell, writeDocuments } from '../testing/scratch';
import { watch } from '../testing/sensor';

test('files already there get a baseline, and no event', async () => {
  const folder = scratchFolder();
  fs.mkdirSync(join(folder, 'inner'));
  const [path] = writeDocuments(join(folder, 'inner'), 3);
  const { sensor, events, sees } = await watch([folder, join(folder, 'inner')]);
  expect([sensor.fileCount, events]).toEqual([3, []]);
  expect(sensor.coverage).toEqual({ sensor: 'folder-watch', folders: [folder], problems: [] });

  fs.rmSync(path!);
  const before = expect.objectContaining({ size: 8, type: 'text', entropy: 2.75, random: false });
  await sees({ kind: 'file.deleted', path, folder, before, recent: false });
});

test('a folder moved in, renamed, replaced and moved out is followed', async () => {
  const [folder, outside] = [scratchFolder(), scratchFolder()];
  const { sensor, sees } = await watch([folder]);
  await shell(outside, `mkdir -p a/deep; echo one > a/deep/f; mv a '${folder}'`);
  await sees({ kind: 'file.created', path: `${folder}/a/deep/f` });

  fs.renameSync(`${folder}/a`, `${folder}/b`);
  await sees({
    kind: 'file.renamed',
    path: `${folder}/b/deep/f`,
    previous_path: `${folder}/a/deep/f`,
  });
  fs.appendFileSync(`${folder}/b/deep/f`, 'two');
  await sees({ kind: 'file.modified', path: `${folder}/b/deep/f` });

  fs.rmSync(`${folder}/b`, { recursive: true });
  fs.mkdirSync(`${folder}/b/deep`, { recursive: true });
  await sees({ kind: 'file.deleted', path: `${folder}/b/deep/f` });
  fs.writeFileSync(`${folder}/b/deep/g`, 'three');
  await sees({ kind: 'file.created', path: `${folder}/b/deep/g` });

  fs.renameSync(`${folder}/b`, `${outside}/b`);
  await sees({ kind: 'file.deleted', path: `${folder}/b/deep/g` });
  expect(sensor.fileCount).toBe(0);
});

test('links, pipes and excluded folders are left alone', async () => {
  const [folder, outside] = [scratchFolder(), scratchFolder()];
  const { sensor, events, sees } = await watch([folder], { excluded: [`${folder}/state`] });
  await shell(
    folder,
    `mkfifo pipe; ln -s '${outside}' out; ln -s . loop; echo x > out/f; ln -s out/f link; mkdir state; echo x > state/f; touch last`,
  );
  await sees({ path: `${folder}/last` });
  expect([...new Set(events.map(({ path }) => path))]).toEqual([`${folder}/last`]);
  expect(sensor.fileCount).toBe(1);
});

test('names that are not UTF-8, or hold a line break, are read and reported', async () => {
  const folder = scratchFolder();
  const { sees } = await watch([folder]);
  const odd = Buffer.from(`${folder}/caf\xe9`, 'latin1');
  fs.mkdirSync(odd);
  fs.writeFileSync(Buffer.concat([odd, Buffer.from('/報告\n1')]), 'abc');
  await sees({ path: `${folder}/caf\\xe9/報告\n1`, after: expect.objectContaining({ size: 3 }) });
  fs.appendFileSync(Buffer.concat([odd, Buffer.from('/報告\n1')]), 'd');
  await sees({ path: `${folder}/caf\\xe9/報告\n1`, after: expect.objectContaining({ size: 4 }) });
});

test('what a file held is remembered while it is empty', async () => {
  const folder = scratchFolder();
  const [path] = writeDocuments(folder, 1);
  const { sees } = await watch([folder]);
  fs.truncateSync(path!);
  await sees({ path, after: expect.objectContaining({ type: 'empty' }) });
  fs.writeFileSync(path!, '%PDF-1.7');
  await sees({
    path,
    before: expect.objectContaining({ type: 'text' }),
    after: expect.objectContaining({ type: 'application/pdf' }),
  });
});

test('a file that is emptied and still open is not reported until it is closed', async () => {
  const folder = scratchFolder();
  const [open, closed] = writeDocuments(folder, 2) as [string, string];
  const { events, sees } = await watch([folder]);
  const descriptor = fs.openSync(open, 'w');
  fs.truncateSync(closed);
  await sees({ path: closed });
  expect(events).toHaveLength(1);
  fs.closeSync(descriptor);
  await sees({ path: open, after: expect.objectContaining({ type: 'empty' }) });
});

describe("a change lost in an overflow of the kernel's queue is found by a rescan", () => {
  const limit = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  /** Takes turns, as the kernel merges an event with the same one before it. */
  function touch(files, times) {
    for (let n = 0; n < times; n++) fs.utimesSync(files[n % 2], n, n);
  }

  test.each([
    ['the folder', ({ inside }) => touch(inside, limit)],
    ['the folder above', ({ above }) => touch(above, limit)],
    [
      'the folder, after a watch that has ended',
      ({ inside, other, outside }) => {
        touch(outside, 100);
        other.close();
        touch(inside, limit);
      },
    ],
  ])('when it is filled by %s', async (_, fill) => {
    const [parent, otherFolder] = [scratchFolder(), scratchFolder()];
    const folder = join(parent, 'watched');
    fs.mkdirSync(folder);
    const [victim, ...inside] = writeDocuments(folder, 3);
    const [above, outside] = [writeDocuments(parent, 2), writeDocuments(otherFolder, 2)];
    const { sensor: other } = await watch([otherFolder]);
    const { sensor, sees } = await watch([folder]);
    fill({ inside, above, other, outside });
    fs.appendFileSync(victim, 'more');
    await sees({ kind: 'file.modified', path: victim });
    expect(sensor.coverage.problems).toMatchObject([
      { cause: expect.stringContaining('Changes came faster') },
    ]);
  });

  test('when it is filled by the ends of many watches', async () => {
    const [folder, tree] = [scratchFolder(), scratchFolder()];
    const [victim] = writeDocuments(folder, 1);
    for (let n = 0; n < limit; n++) fs.mkdirSync(join(tree, `${n}`));
    const { sensor: other } = await watch([tree]);
    const { sees } = await watch([folder]);
    other.close();
    fs.appendFileSync(victim, 'more');
    await sees({ kind: 'file.modified', path: victim });
  });

  test('but as many changes, read in time, are no overflow', async () => {
    const folder = scratchFolder();
    const [marker, ...inside] = writeDocuments(folder, 3);
    const { sensor, events, sees } = await watch([folder]);
    for (let round = 0; round < 4; round++) {
      events.length = 0;
      touch(inside, limit / 3);
      fs.appendFileSync(marker, 'more');
      await sees({ kind: 'file.modified', path: marker });
    }
    expect(sensor.coverage.problems).toEqual([]);
  });
});

test('a watched folder that is removed is a problem until it is back', async () => {
  const folder = scratchFolder();
  const { sensor, sees } = await watch([folder]);
  fs.rmdirSync(folder);
  await eventually(() =>
    expect(sensor.coverage).toMatchObject({
      folders: [],
      problems: [{ folder, cause: 'The folder no longer exists.' }],
    }),
  );
  fs.mkdirSync(folder);
  await eventually(() =>
    expect(sensor.coverage).toMatchObject({ folders: [folder], problems: [] }),
  );
  await sees({ path: writeDocuments(folder, 1)[0] });
});

test('running out of watches is a problem with its cause and cure', async () => {
  const folder = scratchFolder();
  const { sensor } = await watch([folder]);
  // The real limit is shared with everything else that this user runs.
  const refusal = jest.spyOn(fs, 'watch').mockImplementation(() => {
    throw Object.assign(new Error('watch'), { code: 'ENOSPC' });
  });
  afterTest(() => refusal.mockRestore());
  fs.mkdirSync(`${folder}/new`);
  await eventually(() =>
    expect(sensor.coverage.problems).toEqual([
      {
        folder: `${folder}/new`,
        cause: 'The system has run out of inotify watches.',
        cure: expect.stringContaining('fs.inotify.max_user_watches'),
      },
    ]),
  );
});

test('files beyond the limit are a problem, not a silent gap', async () => {
  const folder = scratchFolder();
  writeDocuments(folder, 5);
  const { sensor } = await watch([folder], { maxFiles: 3 });
  expect(sensor.fileCount).toBe(3);
  expect(sensor.coverage.problems).toMatchObject([
    { folder, cause: expect.stringContaining('3 files') },
  ]);
});
