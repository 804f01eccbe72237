/** The sensor's parts under Wine, each with input that may cost only itself. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../../testing/scratch';
import { describeWithWine, useWine } from '../../../testing/wine';
import { Wine } from '../../../../../tooling/wine';

const IMPORTS = `
  import { spawn } from 'node:child_process';
  import fs from 'node:fs';
  import { answer, sharingFileSystem, TEXT, until, watch } from './testing/windows-sensor';
  import { toRaw, toText } from './platform/raw-path';
  import { closeHandle } from './platform/windows/native';
  import { openHandle } from './platform/windows/files/calls';
  const write = (path, text = TEXT) => {
    fs.mkdirSync(require('node:path').dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  };
  /** libuv's flag for sharing nothing. */
  const EXCLUSIVELY = fs.constants.O_RDWR | 0x10000000;
`;

describeWithWine('files under Wine', () => {
  const windows = useWine();
  const source = (body: string, imports = '') => `${IMPORTS}${imports}(async () => {${body}})();`;
  const run = (body: string, imports?: string) => windows.evaluate(source(body, imports));
  const makeFolder = (path: string) => {
    fs.mkdirSync(windows.wine.pathOf(path), { recursive: true });
    return windows.wine.pathOf(path);
  };

  test("the probe finds that Wine's recursion misses old folders", async () => {
    const imports = `
      import { ChangeReader } from './platform/windows/files/change-reader';
      import { missesOldFolders } from './platform/windows/files/recursion-probe';`;
    expect(await run('answer(missesOldFolders(new ChangeReader()))', imports)).toBe(true);
  });

  test('with recursion, changes deep in a tree arrive and only its top is held open', async () => {
    makeFolder('C:\\tree');
    const held = await run(String.raw`
      const { sees, sensor } = await watch(['C:\\tree'], { isRecursive: true });
      for (const folder of ['C:\\tree\\a', 'C:\\tree\\a\\b']) {
        write(folder + '\\one.txt');
        await sees('created ' + folder + '\\one.txt');
      }
      fs.rmSync('C:\\tree\\a\\b\\one.txt');
      await sees('deleted C:\\tree\\a\\b\\one.txt');
      const isHeld = (path) => {
        try { closeHandle(openHandle(path, 1, 0, 0)); } catch (error) { return error.code; }
      };
      answer(['C:\\tree', 'C:\\tree\\a', 'C:\\tree\\a\\b'].map(isHeld));
    `);
    expect(held).toEqual(['EBUSY', null, null]);
  });

  test('after an overflow every file is found, and coverage says what happened', async () => {
    makeFolder('C:\\burst');
    const problems = await run(String.raw`
      const { sensor, seen } = await watch(['C:\\burst']);
      for (let n = 0; n < 300; n++) write('C:\\burst\\' + 'n'.repeat(200) + n);
      await until(() => seen().filter((line) => line.startsWith('created')).length === 300);
      answer(sensor.coverage.problems);
    `);
    expect(problems).toMatchObject([{ cause: expect.stringContaining('Changes came faster') }]);
  });

  test('folders and exclusions may have variables, any letter case and either separator', async () => {
    const { folders, seen } = await run(String.raw`
      process.env.Scratch = 'C:\\users\\Ann';
      write('C:\\users\\Ann\\Entwürfe\\a.txt');
      const exclusions = ['%SCRATCH%/ENTWÜRFE', '*.TMP'];
      const { sensor, seen, sees } = await watch(['%profilesdirectory%/Ann/'], { exclusions });
      for (const name of ['Entwürfe\\b.txt', 'c.tmp', 'd.txt']) write('C:\\users\\Ann\\' + name);
      await sees('created C:\\users\\Ann\\d.txt');
      answer({ folders: sensor.coverage.folders, seen: seen() });
    `);
    expect(folders).toEqual(['C:\\users\\Ann']);
    expect(seen.filter((line: string) => !line.endsWith('d.txt'))).toEqual([]);
  });

  test('a file whose name changes its letter case is still one file', async () => {
    const count = await run(String.raw`
      write('C:\\case\\a.txt');
      const { sensor, sees } = await watch(['C:\\case']);
      // Wine ignores a renaming that changes nothing else.
      fs.renameSync('C:\\case\\a.txt', 'C:\\between.txt');
      fs.renameSync('C:\\between.txt', 'C:\\case\\A.TXT');
      await sees('renamed C:\\case\\A.TXT');
      answer(sensor.fileCount);
    `);
    expect(count).toBe(1);
  });

  test.each([
    ['a long path', `C:\\long${`\\${'f'.repeat(100)}`.repeat(4)}`, 'C:\\long'],
    ['a UNC path', '\\\\files\\share\\docs', '\\\\files\\share\\docs'],
  ])('%s is watched and read', async (_name, folder, watched) => {
    fs.mkdirSync(join(windows.wine.prefix, 'dosdevices/unc/files/share'), { recursive: true });
    const event = await run(`
      const path = ${JSON.stringify(`${folder}\\a.txt`)};
      write(path);
      const { events, sees } = await watch([${JSON.stringify(watched)}]);
      fs.appendFileSync(path, TEXT);
      await sees('modified ' + path);
      answer(events[0]);
    `);
    expect(event).toMatchObject({ folder: watched, before: { size: 240 }, after: { size: 480 } });
  });

  test('a file that the agent is reading can be opened exclusively, and deleted', async () => {
    const text = await run(
      String.raw`
      write('C:\\shared\\a.txt', 'first');
      const file = fileSystem.openToRead('C:\\shared\\a.txt');
      fs.closeSync(fs.openSync('C:\\shared\\a.txt', EXCLUSIVELY));
      fs.rmSync('C:\\shared\\a.txt');
      const buffer = Buffer.alloc(9);
      answer(buffer.toString('utf8', 0, file.read(buffer, 1)));`,
      `import { fileSystem } from './platform/windows/files/file-system';`,
    );
    expect(text).toBe('irst');
  });

  test('a locked file is judged against its old content once it is free', async () => {
    const { whileLocked, event, problems } = await run(String.raw`
      write('C:\\locked\\a.txt');
      const { sensor, events, seen, sees } = await watch(['C:\\locked'], { files: sharingFileSystem });
      const descriptor = fs.openSync('C:\\locked\\a.txt', EXCLUSIVELY);
      fs.writeSync(descriptor, TEXT + TEXT);
      write('C:\\locked\\b.txt');
      await sees('created C:\\locked\\b.txt');
      const whileLocked = seen().filter((line) => line.endsWith('a.txt'));
      fs.closeSync(descriptor);
      await sees('modified C:\\locked\\a.txt');
      answer({ whileLocked, event: events.at(-1), problems: sensor.coverage.problems });
    `);
    expect([whileLocked, problems]).toEqual([[], []]);
    expect(event).toMatchObject({ before: { size: 240 }, after: { size: 480 } });
  });

  test('a watched folder can be deleted, and its files are reported as deleted', async () => {
    const deleted = await run(String.raw`
      for (const name of ['a', 'b']) write('C:\\removed\\inner\\' + name, TEXT + name);
      const { events, sees } = await watch(['C:\\removed']);
      fs.rmSync('C:\\removed\\inner', { recursive: true });
      await until(() => fs.readdirSync('C:\\removed').length === 0);
      for (const name of ['a', 'b']) await sees('deleted C:\\removed\\inner\\' + name);
      answer(events);
    `);
    expect(deleted).toMatchObject([{ moved: false }, { moved: false }]);
  });

  test('links that lead back up are not followed', async () => {
    const folder = makeFolder('C:\\loop\\inner');
    for (const name of ['one', 'two']) fs.symlinkSync('..', join(folder, name));
    const found = await run(String.raw`
      write('C:\\loop\\a.txt');
      const { sensor, sees } = await watch(['C:\\loop']);
      write('C:\\loop\\inner\\b.txt');
      await sees('created C:\\loop\\inner\\b.txt');
      answer([sensor.fileCount, sensor.coverage.problems]);
    `);
    expect(found).toEqual([2, []]);
  });

  test('a drive that vanishes is a gap and no deletion, until it is back', async () => {
    const drive = join(windows.wine.prefix, 'dosdevices/e:');
    const medium = join(windows.wine.folder, 'medium');
    fs.mkdirSync(medium);
    fs.symlinkSync(medium, drive);
    const script = windows.wine.start([
      Wine.NODE,
      windows.script(
        source(String.raw`
          write('E:\\docs\\a.txt');
          write('C:\\stays\\a.txt');
          const { sensor, seen, sees } = await watch(['E:\\docs', 'C:\\stays']);
          console.log('watching');
          await until(() => sensor.coverage.problems.length > 0);
          const gap = sensor.coverage;
          write('C:\\stays\\b.txt');
          await sees('created C:\\stays\\b.txt');
          console.log('vanished');
          await until(() => sensor.coverage.problems.length === 0);
          write('E:\\docs\\b.txt');
          await sees('created E:\\docs\\b.txt');
          answer({ gap, seen: seen() });
        `),
      ),
    ]);
    await eventually(() => expect(script.output()).toContain('watching'));
    fs.rmSync(drive);
    await eventually(() => expect(script.output()).toContain('vanished'));
    fs.symlinkSync(medium, drive);
    const { gap, seen } = JSON.parse((await script.ended).output.split('vanished')[1]!);
    expect(gap).toMatchObject({ folders: ['C:\\stays'], problems: [{ folder: 'E:\\docs' }] });
    expect(seen.join()).not.toContain('deleted');
  });

  test('a name with an unpaired surrogate keeps its spelling, and hides no other file', async () => {
    // Made from outside, as Wine keeps its names in UTF-8.
    const name = Buffer.from(`${makeFolder('C:\\odd')}/a\xed\xa0\x80.txt`, 'latin1');
    fs.writeFileSync(name, 'text');
    const spellings = await run(
      String.raw`
      const { sees } = await watch(['C:\\odd']);
      const raw = rawFromWide('C:\\odd\\é\ud800😀.txt');
      try { fs.writeFileSync(Buffer.from(raw, 'latin1'), TEXT); } catch {}
      write('C:\\odd\\b.txt');
      await sees('created C:\\odd\\b.txt');
      answer([toText(raw), wideFromRaw(raw)]);`,
      `import { rawFromWide, wideFromRaw } from './platform/windows/files/wide-path';`,
    );
    expect(spellings).toEqual(['C:\\odd\\é<D800>😀.txt', 'C:\\odd\\é\ud800😀.txt']);
  });

  test('a writer is found by its handle, and a lister that hangs is replaced', async () => {
    const found = await run(
      String.raw`
      for (const name of ['Written', 'read']) write('C:\\held\\' + name);
      const holder = spawn(process.execPath, ['-e', "fs.openSync('read'); fs.openSync('Written', 'r+'); setInterval(() => {}, 1000)"], { cwd: 'C:\\held', stdio: 'ignore' });
      const holds = (name) => processes.holdsOpenForWriting(holder.pid, 'C:\\held\\' + name);
      await until(() => holds('WRITTEN'));
      const [asReader, first] = [holds('read'), handleLister.pid];
      processControl.suspend(processes.statusOf(first));
      const whileHung = holds('Written');
      await until(() => processes.openFiles().get('c:\\held\\written')?.includes(holder.pid));
      answer({ asReader, whileHung, isReplaced: handleLister.pid !== first });`,
      `import { handleLister } from './platform/windows/files/handles/open-files';
      import { processControl } from './platform/windows/processes/process-control';
      import { processes } from './platform/windows/process-inspector';`,
    );
    expect(found).toEqual({ asReader: false, whileHung: false, isReplaced: true });
  });

  test('a denied folder is a gap, and the folder beside it is watched', async () => {
    makeFolder('C:\\rights\\open');
    const denied = makeFolder('C:\\rights\\denied');
    if (process.getuid?.() === 0) {
      // Wine's server opens every file, and as root it would ignore the mode.
      await windows.wine.shutDown();
      const withoutOverride = '--bounding-set=-dac_override,-dac_read_search';
      execFileSync('setpriv', [withoutOverride, 'wineserver', '--persistent'], {
        env: { PATH: process.env.PATH, WINEPREFIX: windows.wine.prefix },
        stdio: 'ignore',
      });
    }
    fs.chmodSync(denied, 0);
    const problems = await run(String.raw`
      const { sensor, sees } = await watch(['C:\\rights']);
      write('C:\\rights\\open\\a.txt');
      await sees('created C:\\rights\\open\\a.txt');
      answer(sensor.coverage.problems);
    `).finally(() => fs.chmodSync(denied, 0o700));
    expect(problems).toMatchObject([
      { folder: 'C:\\rights\\denied', cure: expect.stringContaining('SYSTEM') },
    ]);
  });
});
