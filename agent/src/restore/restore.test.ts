import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  COPIES,
  guardedHost,
  loopDisk,
  RESPONDS,
  snapshot,
  useBuiltAgent,
  writeReports,
} from '../testing/guarded-host';
import { testWithKernel } from '../testing/kernel';
import { afterTest, eventually, scratchFolder, shell } from '../testing/scratch';

const built = useBuiltAgent();

const ENCRYPT = 'openssl enc -aes-256-cbc -pbkdf2 -iter 1 -pass pass:scratch';
const each = (commands: string) => `for f in part*/*; do ${commands}; done`;
const perl = (statements: string) => `exec perl -e 'for (glob "part*/*") { ${statements} }'`;
const COPY_AND_DELETE = each(`${ENCRYPT} -in "$f" -out "$f.enc" && rm "$f"`);
const ZERO = perl('$n = -s; open F, "+<", $_; print F "\\0" x $n; close F');

async function attacked(
  script: string,
  { count = 30, policy = {}, prepare = '', places = {} } = {},
) {
  const host = guardedHost(built.agent, places);
  writeReports(host.folder, count);
  if (prepare) await shell(host.folder, prepare);
  const before = snapshot(host.folder);
  // What was written in the second before an attack may be the attack's own.
  const [agent] = await Promise.all([host.start(policy), sleep(1100)]);
  return { ...host, agent, before, attack: host.run(script) };
}

const codesOf = (copies: Record<string, string>) => [...new Set(Object.values(copies))];
const attacksOf = (host) =>
  new Set(host.reports('finding').flatMap((each) => (each.folder ? [each.attack_id] : [])));

describe('in alert-only mode, every file comes back and nothing else stays', () => {
  const KINDS = {
    'a copy, then rm, with notes': `${COPY_AND_DELETE}; for d in part*; do echo Pay > $d/READ_ME.txt; done`,
    'a copy renamed over the original': each(`${ENCRYPT} -in "$f" -out "$f.t" && mv "$f.t" "$f"`),
    'renamed, then rewritten': perl(
      '$n = -s; rename $_, "$_.x7k"; open R, "/dev/urandom"; read R, $x, $n; open F, ">", "$_.x7k"; print F $x; close F',
    ),
    'shredded and removed': each('shred -n 2 -z -u "$f"'),
    'cut short by name': perl('truncate $_, 0'),
    'whole folders removed': 'exec rm -rf part*',
  };
  for (const [kind, script] of Object.entries(KINDS)) {
    testWithKernel(kind, async () => {
      const host = await attacked(script);
      expect(codesOf(await host.lists(30))).toEqual(['kept']);
      const attacks = attacksOf(host);

      const { code, output } = await host.restore('--all');
      expect(output).toMatch(/^30 files restored/m);
      expect(code).toBe(0);
      expect(snapshot(host.folder)).toEqual(host.before);
      await eventually(() =>
        expect(host.reports('restore').at(-1)).toMatchObject({
          origin: 'host',
          done: 30,
          total: 30,
          ended: true,
        }),
      );
      expect(attacksOf(host)).toEqual(attacks);
    });
  }
});

describe('after a restore', () => {
  const namedFiles = (host) => host.reports('damage').flatMap(({ files }) => files);
  async function stop({ pid, ended }) {
    process.kill(pid, 'SIGTERM');
    await ended;
  }

  testWithKernel('files are not listed again for being found in a new folder', async () => {
    const host = await attacked('exec rm -rf part*');
    await host.lists(30);
    const named = namedFiles(host);
    // The folders are full before it can watch them, so it sees no writer.
    process.kill(host.agent.pid, 'SIGSTOP');
    expect((await host.restore('--all')).output).toMatch(/^30 files restored/m);
    process.kill(host.agent.pid, 'SIGCONT');
    await eventually(() => expect(host.reports('restore').at(-1)).toMatchObject({ ended: true }));
    await stop(host.agent);
    expect(namedFiles(host)).toEqual(named);
  });

  testWithKernel('a file that the same process hits in the same way is listed again', async () => {
    const host = await attacked(
      `exec perl -e 'truncate $_, 0 for glob "part*/*"; kill STOP => $$; truncate "part0/report0.txt", 0'`,
    );
    await host.lists(30);
    const { length } = namedFiles(host);
    expect((await host.restore('--all')).output).toMatch(/^30 files restored/m);
    process.kill(host.attack.pid, 'SIGCONT');
    await eventually(() =>
      expect(namedFiles(host).slice(length)).toMatchObject([
        { path: join(host.folder, 'part0/report0.txt'), action: 'truncated', copy: 'kept' },
      ]),
    );
    // Reported later, the restore would seem to have undone this too.
    expect(host.reports('restore').at(-1)).toMatchObject({ ended: true });
    expect((await host.restore('--all')).output).toMatch(/^1 file restored/m);
    expect(snapshot(host.folder)).toEqual(host.before);
  });
});

testWithKernel('an attack at full speed is stopped at its third file', async () => {
  const host = await attacked(ZERO, { count: 300, policy: RESPONDS });
  await host.agent.prints(/Suspended\./);
  await host.lists(3);
  expect((await host.restore()).code).toBe(0);
  expect(snapshot(host.folder)).toEqual(host.before);
});

testWithKernel(
  'owner, mode, attributes, odd names and hard links come back, after a kill',
  async () => {
    const prepare = `chown -R 1234:4321 part0; chmod 2750 part0; chmod 4711 part0/report0.txt
    python3 -c "import os; os.setxattr('part0/report3.txt', 'user.tag', b'a\\\\0b')"
    cp part1/report1.txt "part1/$(printf 'caf\\351\\n.txt')"; : > part1/empty.txt; ln part2/report2.txt linked.txt`;
    const script = `perl -e 'for (glob "part2/*") { $n = -s; open F, "+<", $_; print F "\\0" x $n; close F }'; rm -r part0 part1`;
    const host = await attacked(script, { prepare });
    await host.lists(32);
    await host.agent.kill();

    expect((await host.restore('--all')).code).toBe(0);
    expect(snapshot(host.folder)).toEqual(host.before);
    expect(fs.statSync(join(host.folder, 'part0'))).toMatchObject({
      uid: 1234,
      gid: 4321,
      mode: 0o42750,
    });
    const read = "import os; print(os.getxattr('part0/report3.txt', 'user.tag'))";
    expect(execFileSync('python3', ['-c', read], { cwd: host.folder, encoding: 'utf8' })).toBe(
      "b'a\\x00b'\n",
    );
    expect(fs.statSync(join(host.state, 'copies')).mode & 0o777).toBe(0o700);
  },
);

testWithKernel(
  'a file that was changed since is kept, and a second restore changes nothing',
  async () => {
    const host = await attacked(ZERO);
    await host.lists(30);
    const at = (name: string) => join(host.folder, 'part0', name);
    fs.writeFileSync(at('report0.txt'), 'Typed again.');

    expect((await host.restore()).output).toMatch(
      /^29 files restored, 1 file restored under another name\.$/m,
    );
    fs.appendFileSync(at('report3.txt'), 'More work.');
    const after = snapshot(host.folder);
    expect(after['part0/report0 (restored).txt']).toBe(host.before['part0/report0.txt']);
    expect(fs.readFileSync(at('report0.txt'), 'utf8')).toBe('Typed again.');

    expect((await host.restore()).output).toMatch(
      /^0 files restored, 1 file .*, 29 files already in place\.$/m,
    );
    expect(snapshot(host.folder)).toEqual(after);
  },
);

testWithKernel("a user's edit just before the attack is what comes back", async () => {
  const host = await attacked(`until [ -e go ]; do sleep 0.02; done; ${ZERO}`);
  await shell(host.folder, 'echo Edited >> part0/report0.txt; touch go');
  await host.lists(30);
  await host.restore();
  expect(fs.readFileSync(join(host.folder, 'part0/report0.txt'), 'utf8')).toMatch(
    /figures\.\nEdited\n$/,
  );
});

testWithKernel('no link that was swapped in is followed', async () => {
  const host = await attacked(COPY_AND_DELETE);
  await host.lists(30);
  const elsewhere = scratchFolder();
  fs.writeFileSync(join(elsewhere, 'secret'), 'Untouched.');
  await shell(
    host.folder,
    `mv part0 moved; ln -s ${elsewhere} part0; ln -s ${elsewhere}/secret part1/report1.txt`,
  );

  const { code, output } = await host.restore();
  expect(output).toMatch(/report0\.txt: A folder on its path is now a link/);
  expect(output).toMatch(/19 files restored, 1 file restored under another name, 10 files failed/);
  expect(code).toBe(1);
  expect(fs.readdirSync(elsewhere)).toEqual(['secret']);
  expect(fs.readFileSync(join(elsewhere, 'secret'), 'utf8')).toBe('Untouched.');
});

testWithKernel(
  'it refuses while the process runs, and a damaged copy is never put back',
  async () => {
    const host = await attacked(`${ZERO.slice(0, -1)} sleep 100'`);
    await eventually(() => expect(Object.keys(host.copies())).toHaveLength(30));
    expect(await host.restore()).toMatchObject({
      code: 1,
      output: expect.stringMatching(/is still running/),
    });

    await host.attack.kill();
    await shell(
      host.state,
      'f=$(ls copies/attack-*/originals/* | head -1); printf X | dd of=$f conv=notrunc',
    );
    const { output } = await host.restore();
    expect(output).toMatch(/report0\.txt: Its copy does not match its hash/);
    expect(output).toMatch(/29 files restored, 1 file failed/);
    expect(Object.keys(snapshot(host.folder))).toHaveLength(30);
  },
);

testWithKernel('a file that is too large says so, and its encrypted copy stays', async () => {
  const policy = { copies: { ...COPIES, max_file_mb: 1 } };
  const host = await attacked(COPY_AND_DELETE, { policy, prepare: 'seq 300000 > part1/large.txt' });
  expect((await host.lists(31))['part1/large.txt']).toBe('too_large');

  expect((await host.restore('--file', join(host.folder, 'part0/report0.txt'))).output).toMatch(
    /^1 file restored, 1 leftover moved/m,
  );
  expect((await host.restore('--folder', join(host.folder, 'part2'))).output).toMatch(
    /^10 files restored, 10 leftovers moved/m,
  );
  const { code, output } = await host.restore();
  expect(output).toMatch(/large\.txt: It is larger than/);
  expect(code).toBe(1);
  expect(Object.keys(snapshot(host.folder)).filter((name) => name.endsWith('.enc'))).toEqual([
    'part1/large.txt.enc',
  ]);
});

testWithKernel('what could not be kept is never called kept', async () => {
  const host = guardedHost(built.agent);
  writeReports(host.folder, 9);
  const script = `exec perl -e 'for (glob "part0/* part1/*") { open $h{$_}, "+<", $_ } open R, ">ready"; sleep 1 until -e "go";
    unlink "part2/report2.txt"; for (keys %h) { syswrite $h{$_}, "\\0" x -s; close $h{$_} } unlink "part0/report0.txt"; sleep 1'`;
  host.run(script);
  await eventually(() => fs.statSync(join(host.folder, 'ready')));
  await Promise.all([host.start(), sleep(1100)]);
  fs.writeFileSync(join(host.folder, 'go'), '');
  const { 'part2/report2.txt': deleted, ...written } = await host.lists(7);
  expect([deleted, ...codesOf(written)]).toEqual(['deleted_unseen', 'changed_unseen']);
});

testWithKernel(
  'a flood of other writes stays within the budget, and pushes no named copy out',
  async () => {
    const policy = { copies: { ...COPIES, budget_mb: 4 } };
    const prepare = 'mkdir logs; for n in $(seq 40); do seq 50000 > logs/$n.log; done';
    const host = await attacked(ZERO, { policy, prepare });
    await host.lists(30);
    await host.run('for f in logs/*; do echo more >> $f; done').ended;
    await eventually(() => {
      const kilobytes = parseInt(
        execFileSync('du', ['-sk', join(host.state, 'copies')], { encoding: 'utf8' }),
      );
      expect(kilobytes).toBeGreaterThan(3500);
      expect(kilobytes).toBeLessThan(4096 + 100);
    });
    expect((await host.restore()).output).toMatch(/^30 files restored\.$/m);
  },
);

testWithKernel('named copies outlast a restart, and go when their time is up', async () => {
  const host = await attacked(ZERO);
  await host.lists(30);
  const days = (Date.parse(host.reports('damage').at(-1).kept_until) - Date.now()) / 86_400_000;
  expect(days).toBeCloseTo(14, 2);
  await host.agent.kill();
  const again = await host.start();
  expect((await host.restore('--list')).output).toMatch(
    /perl .*: 30 of 30 files can be restored until/,
  );
  expect((await host.status()).copies).toMatchObject({
    state: 'on',
    held_bytes: expect.any(Number),
  });

  await again.kill();
  await shell(
    host.state,
    `sed -i -E 's/"kept_until": [0-9]+/"kept_until": 1/' copies/attack-*/attack.json`,
  );
  await host.start();
  await eventually(() => expect(fs.readdirSync(join(host.state, 'copies'))).toEqual(['recent']));
});

for (const type of ['xfs', 'btrfs']) {
  testWithKernel(`on ${type}, with the store there and elsewhere`, async () => {
    const disk = await loopDisk(type);
    for (const state of [join(disk, 'state'), scratchFolder()]) {
      const folder = fs.mkdtempSync(join(disk, 'documents'));
      fs.mkdirSync(state, { recursive: true });
      const host = await attacked(COPY_AND_DELETE, { places: { folder, state } });
      await host.lists(30);
      expect((await host.restore()).code).toBe(0);
      expect(snapshot(folder)).toEqual(host.before);
      await host.agent.kill();
    }
  });
}

testWithKernel('named copies outlast a power cut', async () => {
  const disk = await loopDisk('ext4', 64);
  fs.mkdirSync(join(disk, 'state'));
  const host = await attacked(ZERO, { places: { state: join(disk, 'state') } });
  await host.lists(30);
  // The image has only what the file system has written out.
  const after = scratchFolder();
  await shell(
    after,
    `echo lost > ${disk}/unsynced; cp ${disk}/../image image; mkdir on; mount -o loop image on`,
  );
  afterTest(() => shell(after, 'umount on'));
  await host.agent.kill();
  await shell(after, '[ ! -s on/unsynced ]');

  const survivor = guardedHost(built.agent, {
    folder: host.folder,
    state: join(after, 'on/state'),
  });
  expect((await survivor.restore()).code).toBe(0);
  expect(snapshot(host.folder)).toEqual(host.before);
});

testWithKernel(
  'a restore that is killed halfway can be run again, and keeps a second one out',
  async () => {
    const host = await attacked(ZERO, { count: 400 });
    await host.lists(400);
    const first = host.command('restore');
    const pid = await eventually(() => {
      expect(fs.readdirSync(join(host.folder, 'part0')).join()).toMatch(/redoubt-restore/);
      return parseInt(fs.readdirSync(join(host.state, 'copies/restores'))[0]);
    });
    process.kill(pid, 'SIGSTOP');
    expect((await host.restore()).output).toMatch(/Another restore is running/);
    process.kill(pid, 'SIGKILL');
    await first.ended;

    expect((await host.restore()).code).toBe(0);
    expect(snapshot(host.folder)).toEqual(host.before);
  },
);

testWithKernel('a time stamp that follows the damage is not taken for later work', async () => {
  const stamp = 'utime +((stat)[9] + 1.0) x 2, $_ for glob "part*/*"';
  const host = await attacked(`${ZERO.slice(0, -1)} select undef, undef, undef, 0.3; ${stamp}'`);
  await host.attack.ended;
  await host.lists(30);
  await host.restore();
  expect(snapshot(host.folder)).toEqual(host.before);
});
