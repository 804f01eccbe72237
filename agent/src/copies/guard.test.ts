import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readProc } from '../platform/linux/proc';
import { smallDisk } from '../testing/disk';
import {
  guardedHost,
  loopDisk,
  RESPONDS,
  useBuiltAgent,
  writeReports,
} from '../testing/guarded-host';
import { testWithKernel } from '../testing/kernel';
import { descendantsOf } from '../testing/process-tree';
import { afterTest, eventually, scratchFolder, shell } from '../testing/scratch';

const built = useBuiltAgent();

/** Far beyond the promise, which the benchmark measures. It only turns a frozen open into a failure. */
const EDIT =
  "timeout -s KILL 20 sh -c 'echo more >> part0/report0.txt; cat part*/* > /dev/null; rm -f part1/*'";

async function guarded(places = {}) {
  const host = guardedHost(built.agent, places);
  writeReports(host.folder, 6);
  const recent = () => fs.readdirSync(join(host.state, 'copies/recent'));
  return { ...host, recent, agent: await host.start(RESPONDS) };
}

async function python(cwd: string, program: string) {
  return (await promisify(execFile)('python3', ['-c', program], { cwd, timeout: 30_000 })).stdout;
}

testWithKernel('a stopped guard ends by itself, and another takes its place', async () => {
  const { folder, agent, recent, status } = await guarded();
  const first = agent.guardPid();
  process.kill(first, 'SIGSTOP');
  await shell(folder, EDIT);
  expect(recent()).toEqual([]);

  await eventually(async () => {
    await shell(folder, 'echo more >> part2/report2.txt');
    expect(recent()).not.toEqual([]);
  });
  expect(agent.guardPid()).not.toBe(first);
  expect((await status()).copies.problem.cause).toMatch(/The guard ended/);
});

testWithKernel(
  'with the agent stopped, files are still kept and opens pass; with both, they pass',
  async () => {
    const { folder, agent, recent } = await guarded();
    const guard = agent.guardPid();
    process.kill(agent.pid, 'SIGSTOP');
    await shell(folder, `${EDIT}; ${EDIT}`);
    await eventually(() => expect(recent()).toHaveLength(4));
    process.kill(guard, 'SIGSTOP');
    await shell(folder, EDIT);
  },
);

testWithKernel(
  'files that are made anew are not taken as emptied while their opens wait',
  async () => {
    const { folder, start, reports, run } = guardedHost(built.agent);
    const originals = scratchFolder();
    for (const each of [folder, originals]) writeReports(each, 30);
    await start();
    const findings = () => reports('finding').filter((each) => each.folder);
    // As a compiler does: it removes its output, and then opens it.
    const renew = `ls */*.txt | xargs -P4 -I{} cp --remove-destination ${originals}/{} {}`;
    await run(`for n in $(seq 8); do ${renew}; sleep 0.2; done`).ended;
    expect(findings()).toEqual([]);
    run('truncate -s 0 */*.txt');
    await eventually(() => expect(findings()).not.toEqual([]));
  },
);

testWithKernel('the guard ends with its agent', async () => {
  const { folder, agent } = await guarded();
  const guard = agent.guardPid();
  await agent.kill();
  await eventually(() => expect(fs.existsSync(`/proc/${guard}/fd/0`)).toBe(false));
  await shell(folder, EDIT);
});

testWithKernel('two agents on one folder both keep its files', async () => {
  const first = await guarded();
  const second = guardedHost(built.agent, { folder: first.folder });
  await second.start(RESPONDS);
  await shell(first.folder, EDIT);
  for (const { state } of [first, second])
    await eventually(() => expect(fs.readdirSync(join(state, 'copies/recent'))).toHaveLength(3));
});

testWithKernel('the store leaves its disk room, and says so', async () => {
  const state = smallDisk();
  const { folder, status } = await guarded({ state });
  await shell(folder, 'for n in $(seq 12); do seq 20000 > $n.log; done; sleep 1.1');
  await shell(folder, 'for f in *.log; do (echo more >> $f); done');
  const { bavail, blocks } = fs.statfsSync(state);
  expect(bavail / blocks).toBeGreaterThan(0.08);
  await eventually(async () =>
    expect((await status()).copies.problem.cause).toMatch(/too little free space/),
  );
});

testWithKernel(
  "opens pass while the store's disk is frozen, and after the guard has given up",
  async () => {
    const disk = await loopDisk('ext4', 64);
    fs.mkdirSync(join(disk, 'state'));
    const { folder, recent, agent } = await guarded({ state: join(disk, 'state') });
    const guard = agent.guardPid();
    await shell(disk, 'fsfreeze --freeze .');
    afterTest(() => shell(disk, 'fsfreeze --unfreeze .'));
    await shell(folder, `${EDIT}; ${EDIT}`);
    expect(recent()).toEqual([]);

    await eventually(() => expect(fs.readFileSync(`/proc/${guard}/stat`, 'utf8')).toMatch(/\) Z /));
    await shell(folder, EDIT);
  },
);

testWithKernel.each(['SIGKILL', 'SIGSTOP'])(
  'opens pass after %s to a guard that has a thread stuck on a frozen disk',
  async (signal) => {
    const disk = await loopDisk('ext4', 64);
    fs.mkdirSync(join(disk, 'state'));
    const { folder, agent } = await guarded({ state: join(disk, 'state') });
    const guard = agent.guardPid();
    const states = () =>
      fs.readdirSync(`/proc/${guard}/task`).map((id) => readProc(id, 'stat')?.split(') ')[1][0]);
    await shell(disk, 'fsfreeze --freeze .');
    afterTest(() => shell(disk, 'fsfreeze --unfreeze .'));
    const held = shell(folder, EDIT);
    await eventually(() => expect(states()).toContain('D'));
    process.kill(agent.pid, 'SIGSTOP');
    process.kill(guard, signal);

    await Promise.all([held, shell(folder, EDIT)]);
    expect(states().sort()).toEqual(['D', 'Z']);
    await shell(folder, EDIT);
  },
);

testWithKernel('no process outlives a guard that is killed', async () => {
  const { agent } = await guarded();
  const helpers = descendantsOf(agent.guardPid());
  expect(helpers).not.toEqual([]);
  process.kill(agent.guardPid(), 'SIGKILL');
  await eventually(() => expect(helpers.filter((pid) => readProc(pid, 'cmdline'))).toEqual([]));
});

testWithKernel(
  'a folder that is opened over and over has its files kept, then and later',
  async () => {
    const { folder, recent } = await guarded();
    const reopen = 'for n in range(50): os.close(os.open("part0", os.O_RDONLY))';
    await python(folder, `import os\n${reopen}\nopen("part0/report0.txt", "w")`);
    expect(recent()).toHaveLength(1);

    const outside = join(scratchFolder(), 'moved.txt');
    fs.writeFileSync(outside, 'Only a new listing finds this.');
    await python(
      folder,
      `import os, time\n${reopen}\nos.link("${outside}", "part0/a"); time.sleep(1.5); os.listdir("part0"); os.unlink("part0/a")`,
    );
    await eventually(() => expect(recent()).toHaveLength(2));
  },
);

testWithKernel('a burst of deletions that are not kept leaves the guard running', async () => {
  const host = guardedHost(built.agent);
  await shell(
    host.folder,
    'mkdir disks; cd disks; seq -f %g.iso 3000 | xargs touch; echo old > ../last.txt',
  );
  const agent = await host.start({ exclusions: ['*.iso'] });
  const guard = agent.guardPid();
  await shell(host.folder, 'rm -r disks; cat last.txt; rm last.txt');
  await eventually(() => expect(fs.readdirSync(join(host.state, 'copies/recent'))).toHaveLength(1));
  expect(agent.guardPid()).toBe(guard);
});

testWithKernel('a disk whose files were listed and read can be unmounted', async () => {
  const disk = await loopDisk('ext4', 64);
  await guarded({ folder: disk });
  await shell('/', `cat ${disk}/part*/* > /dev/null; rm ${disk}/part1/*`);
  await eventually(() => shell('/', `umount ${disk}`));
});

testWithKernel('locks and leases hold through reads and writes', async () => {
  const { folder } = await guarded();
  const held = await python(
    folder,
    `
import fcntl, os, signal, subprocess, time
broken = []
signal.signal(signal.SIGIO, lambda *_: broken.append(1))
fd = os.open('part0/report3.txt', os.O_RDWR)
fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_WRLCK)
fcntl.lockf(fd, fcntl.LOCK_EX)
for n in range(10):
    os.read(fd, 10); os.write(fd, b'text'); os.listdir('part0'); time.sleep(0.2)
os.unlink('part0/report3.txt'); time.sleep(0.5)
print(fcntl.fcntl(fd, fcntl.F_GETLEASE) == fcntl.F_WRLCK, broken, open('/proc/locks').read().count(f' {os.getpid()} '))`,
  );
  expect(held).toBe('True [] 2\n');
});

testWithKernel(
  'a non-blocking open does not wait for a lease, after which the file is kept again',
  async () => {
    const { folder, recent, agent } = await guarded();
    const result = await python(
      folder,
      `
import fcntl, glob, os, signal, time
signal.signal(signal.SIGIO, lambda *_: None)
fd = os.open('part0/report0.txt', os.O_RDONLY)
fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_WRLCK)
mark = f'fanotify ino:{os.fstat(fd).st_ino:x} '
def is_muted():
    lines = [line for path in glob.glob('/proc/${agent.guardPid()}/fdinfo/??') for line in os.popen(f'cat {path} 2>&1')]
    return any(mark in line and 'ignored_mask:10000 ' in line for line in lines)
while not is_muted(): time.sleep(0.05)
try: os.open('part0/report0.txt', os.O_RDONLY | os.O_NONBLOCK)
except BlockingIOError: print('would block')
os.close(fd)
while is_muted(): time.sleep(0.05)
open('part0/report0.txt', 'w')`,
    );
    expect(result).toBe('would block\n');
    expect(recent()).toHaveLength(1);
  },
);

testWithKernel('an open that waits for a lease is not denied, and holds up no other', async () => {
  const { folder, agent } = await guarded();
  const guard = agent.guardPid();
  const result = await python(
    folder,
    `
import fcntl, os, signal, subprocess, time
broken = []
signal.signal(signal.SIGIO, lambda *_: broken.append(1))
fd = os.open('part0/report0.txt', os.O_RDONLY)
fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_WRLCK)
waiting = [subprocess.Popen(['cat', 'part0/report0.txt'], stdout=subprocess.DEVNULL) for n in range(3)]
while not broken: time.sleep(0.01)
for n in range(10):
    open('part1/report1.txt').read(); time.sleep(0.2)
print([each.poll() for each in waiting])
fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_UNLCK)
print([each.wait() for each in waiting])`,
  );
  expect(result).toBe('[None, None, None]\n[0, 0, 0]\n');
  expect(agent.guardPid()).toBe(guard);
});

testWithKernel(
  "reads, a program's own temporary files and excluded files are not copied",
  async () => {
    const host = guardedHost(built.agent);
    writeReports(host.folder, 6);
    await shell(host.folder, 'echo old > disk.iso; echo old > last.txt');
    await host.start({ exclusions: ['*.iso'] });
    await shell(
      host.folder,
      `cat part*/* > /dev/null; echo new >> disk.iso; perl -e 'open F, ">t"; print F 1; close F; unlink "t"'; rm last.txt`,
    );
    const recent = join(host.state, 'copies/recent');
    await eventually(() =>
      expect(
        fs.readdirSync(recent).map((name) => fs.readFileSync(join(recent, name), 'utf8')),
      ).toEqual(['old\n']),
    );
  },
);

testWithKernel('a writer with other paths, as in a container, has its files kept', async () => {
  const host = guardedHost(built.agent);
  writeReports(host.folder, 30);
  await host.start();
  const elsewhere = scratchFolder();
  host.run(
    `exec unshare --mount bash -c 'mount --bind . ${elsewhere}; cd ${elsewhere}; rm part*/*'`,
  );
  expect(Object.values(await host.lists(30))).toEqual(Array(30).fill('kept'));
});

testWithKernel('with the setting off there is no guard, and the damage says so', async () => {
  const host = guardedHost(built.agent);
  writeReports(host.folder, 6);
  const agent = await host.start({ copies: undefined });
  expect(agent.guardPid()).toBeUndefined();
  host.run('for f in part*/*; do : > $f; done');
  expect(Object.values(await host.lists(6))).toEqual(Array(6).fill('off'));
  expect((await host.status()).copies.state).toBe('off');
});

testWithKernel('on the same XFS disk, a copy is a clone that takes no room', async () => {
  const disk = await loopDisk('xfs');
  await shell(
    disk,
    'mkdir state documents; head -c 15M /dev/urandom > documents/large.dat; sync -f .',
  );
  const { folder, recent } = await guarded({
    folder: join(disk, 'documents'),
    state: join(disk, 'state'),
  });
  const freeMegabytes = () => (fs.statfsSync(disk).bavail * fs.statfsSync(disk).bsize) / 2 ** 20;
  const before = freeMegabytes();
  await shell(folder, ': >> large.dat; sync -f .');
  expect(fs.statSync(join(disk, 'state/copies/recent', recent()[0])).size).toBe(15 * 2 ** 20);
  expect(before - freeMegabytes()).toBeLessThan(2);
});
