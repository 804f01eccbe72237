/** Stops and kills the agent and its guard while files are being changed, and fills the store and its disk. */
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import { printTable } from '../../rig/table';
import { childrenOf } from '../../../agent/src/testing/process-tree';
import { until, type Host, type Job } from '../host';
import type { Plan } from '../plan';
import { onDisk } from './disks';
import { COPIES, GUARDED } from './policy';

const ROUNDS = 200;
const FILES_PER_ROUND = 30;
const MAX_WAIT_MS = 2000;
/** Longer than any program may wait, so that a wait for the signal's end would show. */
const STOPPED_MS = 2200;

/** Writers wait for verdicts, and the wiper that stands in for the load is never suspended. */
const POLICY: Partial<Policy> = { ...GUARDED, wiper_alert_only_mode: true };

/** Zeroes or deletes each file of a folder. It prints its longest call in seconds, and fails if one does. */
const LOAD = `use Time::HiRes qw(time sleep); my ($longest, $n) = (0, 0);
  sub timed { my $t = time; $_[0]->() or die "$!"; $t = time - $t; $longest = $t if $t > $longest }
  timed(sub { opendir D, $ARGV[0] });
  for my $f (map "$ARGV[0]/$_", sort grep /txt/, readdir D) {
    timed(sub { open F, "+<", $f }); timed(sub { syswrite F, "\\0" x -s $f }); close F;
    timed(sub { unlink $f }) if ++$n % 3 == 0; sleep 0.01 }
  print $longest`;

type Victim = 'agent' | 'guard';
const FAULTS: { signal: 'SIGSTOP' | 'SIGKILL'; victims: Victim[] }[] = [
  { signal: 'SIGSTOP', victims: ['guard'] },
  { signal: 'SIGKILL', victims: ['guard'] },
  { signal: 'SIGSTOP', victims: ['agent'] },
  { signal: 'SIGKILL', victims: ['agent'] },
  { signal: 'SIGSTOP', victims: ['agent', 'guard'] },
];

interface Outcome {
  longestMs: number;
  failures: number;
  kept: number;
  wrong: number;
}

export async function faults({ lab, users }: Plan): Promise<string[]> {
  if (!users.includes('root')) return [];
  const onSmallDisk = (policy: Partial<Policy>, fills: boolean): Promise<Outcome> =>
    onDisk(lab, 'tmpfs', 200, (disk) =>
      lab.onHost('root', (host) => whileFull(host, policy, fills ? disk : undefined), disk),
    );
  const trials: [string, Outcome][] = [
    [`${ROUNDS} stops and kills`, await lab.onHost('root', signalled)],
    ['A full store', await onSmallDisk({ copies: { ...COPIES, budget_mb: 1 } }, false)],
    ['A full disk', await onSmallDisk({}, true)],
  ];
  printTable('Faults under load', [
    ['Trial', 'Longest call', 'Failed programs', 'Copies called kept', 'Wrong copies'],
    ...trials.map(([name, { longestMs, failures, kept, wrong }]) => [
      name,
      `${longestMs.toFixed(0)} ms`,
      ...[failures, kept, wrong].map(String),
    ]),
  ]);
  return trials.flatMap(([name, { longestMs, failures, kept, wrong }]) =>
    longestMs <= MAX_WAIT_MS && failures + wrong === 0 && kept > 0 ? [] : [`Guarded: ${name}`],
  );
}

const contentOf = (path: string): string => `A line of ${path}.\n`.repeat(300);

function writeRounds(host: Host, rounds: number): void {
  for (let n = 0; n < rounds * FILES_PER_ROUND; n++) {
    const folder = join(host.folder, String(Math.floor(n / FILES_PER_ROUND)));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, `${n}.txt`), contentOf(join(folder, `${n}.txt`)));
  }
}

async function signalled(host: Host): Promise<Outcome> {
  writeRounds(host, ROUNDS);
  const loads: Job[] = [];
  let agent = await host.startAgent(POLICY);
  for (let round = 0; round < ROUNDS; round++) {
    const { signal, victims } = FAULTS[round % FAULTS.length]!;
    const pids = { agent: agent.child.pid!, guard: await guardOf(agent) };
    const load = host.start('perl', ['-e', LOAD, String(round)]);
    loads.push(load);
    await sleep((round * 37) % 300);
    for (const victim of victims) process.kill(pids[victim], signal);
    await Promise.race([load.ended, sleep(STOPPED_MS)]);
    agent.child.kill('SIGCONT');
    await load.ended;
    if (signal === 'SIGKILL' && victims.includes('agent')) {
      await agent.ended;
      agent = await host.startAgent(POLICY);
    } else if (victims.includes('guard')) {
      await until(() => !childrenOf(pids.agent).includes(pids.guard), STOPPED_MS);
    }
  }
  return outcomeOf(host, loads);
}

/** Once it has marked its folders. */
async function guardOf({ child, output }: Job): Promise<number> {
  const hasMarks = (pid: number): boolean => {
    const folder = `/proc/${pid}/fdinfo`;
    const marks = (name: string): number =>
      fs.readFileSync(join(folder, name), 'utf8').split('fanotify ino').length;
    try {
      // Until it runs its own program, it has the agent's marks.
      if (fs.readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'redoubt-guard\n') return false;
      return fs.readdirSync(folder).some((name) => marks(name) > ROUNDS);
    } catch {
      return false;
    }
  };
  let guard: number | undefined;
  await until(() => (guard = childrenOf(child.pid!).find(hasMarks)) !== undefined, 30_000);
  if (guard === undefined) throw new Error(`No guard came back:\n${output().slice(-2000)}`);
  return guard;
}

/** With `disk`, that fills up halfway through. */
async function whileFull(host: Host, policy: Partial<Policy>, disk?: string): Promise<Outcome> {
  const rounds = 10;
  const filler = disk && join(disk, 'filler');
  writeRounds(host, rounds);
  await host.startAgent({ ...POLICY, ...policy });
  await sleep(1000);
  const loads: Job[] = [];
  for (let round = 0; round < rounds; round++) {
    if (filler && round >= rounds / 2) await host.shell(`cat /dev/zero >> ${filler} || true`);
    loads.push(host.start('perl', ['-e', LOAD, String(round)]));
    await loads.at(-1)?.ended;
  }
  await sleep(2000);
  if (filler) fs.rmSync(filler);
  return outcomeOf(host, loads);
}

async function outcomeOf(host: Host, loads: Job[]): Promise<Outcome> {
  await host.stopAgent();
  await host.startCommand('restore', '--all').ended;
  const kept = [...host.copies()].flatMap(([path, code]) => (code === 'kept' ? [path] : []));
  const isRight = (path: string): boolean =>
    [path, path.replace(/\.txt$/, ' (restored).txt')].some(
      (each) => fs.existsSync(each) && fs.readFileSync(each, 'utf8') === contentOf(path),
    );
  return {
    longestMs: 1000 * Math.max(...loads.map((load) => Number(load.output()) || 0)),
    failures: loads.filter(({ child }) => child.exitCode !== 0).length,
    kept: kept.length,
    wrong: kept.filter((path) => !isRight(path)).length,
  };
}
