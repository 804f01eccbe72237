/** What watching costs. */
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Policy } from '@redoubt/shared-contracts/agent-protocol';
import { descendantsOf } from '../../agent/src/testing/process-tree';
import type { User } from './host';
import type { Lab } from './lab';
import { codeProject } from './ordinary';
import { median } from '../rig/table';

export const IDLE_FILES = 100_000;
const FILES_PER_FOLDER = 25;
const SETTLE_MS = 10_000;
const IDLE_MS = 30_000;
const COMPILE_ROUNDS = 7;

export interface Idle {
  corePercent: number;
  megabytes: number;
  peakMegabytes: number;
  startSeconds: number;
}

/** Makes a tree of small files that every user may read. */
export function writeLargeTree(lab: Lab): string {
  const tree = join(lab.folder, 'large');
  if (fs.existsSync(tree)) return tree;
  for (let n = 0; n < IDLE_FILES; n++) {
    const place = Math.floor(n / FILES_PER_FOLDER);
    const folder = join(tree, `department ${place % 40}`, `case ${place}`);
    if (n % FILES_PER_FOLDER === 0) fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      join(folder, `letter to customer ${n}.txt`),
      `Dear customer ${n},\n`.repeat(40),
    );
  }
  return tree;
}

/** With the guard, if the policy asks for one. */
export function idle(
  lab: Lab,
  user: User,
  tree: string,
  policy: Partial<Policy> = {},
): Promise<Idle> {
  return lab.onHost(user, async (host) => {
    const start = performance.now();
    const { child } = await host.startAgent(
      { exclusions: [], alert_only_mode: true, wiper_alert_only_mode: true, ...policy },
      tree,
    );
    const startSeconds = (performance.now() - start) / 1000;
    await sleep(SETTLE_MS);
    const pids = [child.pid, ...descendantsOf(child.pid!)];
    const total = (measure: (pid: number | undefined) => number): number =>
      pids.reduce((sum: number, pid) => sum + measure(pid), 0);
    const before = total(cpuMs);
    await sleep(IDLE_MS);
    return {
      corePercent: (100 * (total(cpuMs) - before)) / IDLE_MS,
      megabytes: total((pid) => megabytesOf(pid, 'VmRSS')),
      peakMegabytes: total((pid) => megabytesOf(pid, 'VmHWM')),
      startSeconds,
    };
  });
}

export interface Compile {
  aloneSeconds: number;
  /** The median of the rounds, each of which compares a watched compile with the one before. */
  slowerPercent: number;
  /** The agent's CPU time, as a share of the compile's duration. */
  agentPercent: number;
}

/** The agent is frozen for the unwatched compile, which happens in a folder that it does not watch. */
export function compile(lab: Lab, user: User): Promise<Compile> {
  return lab.onHost(user, async (host) => {
    host.chownToUser();
    await host.shell(`${codeProject(40, 25)}; cp -r . ~/code`);
    const { child } = await host.startAgent();
    const time = async (folder: string): Promise<number> => {
      await host.shell(`make -sC ${folder} clean`);
      const start = performance.now();
      await host.shell(`make -sj"$(nproc)" -C ${folder}`);
      return performance.now() - start;
    };

    await time('code');
    const rounds = [];
    for (let round = 0; round < COMPILE_ROUNDS; round++) {
      child.kill('SIGSTOP');
      const alone = await time('~/code');
      child.kill('SIGCONT');
      await sleep(300);
      const before = cpuMs(child.pid);
      const watched = await time('code');
      rounds.push({ alone, watched, agent: cpuMs(child.pid) - before });
    }
    return {
      aloneSeconds: median(rounds.map(({ alone }) => alone)) / 1000,
      slowerPercent: 100 * median(rounds.map(({ alone, watched }) => watched / alone - 1)),
      agentPercent: 100 * median(rounds.map(({ agent, watched }) => agent / watched)),
    };
  });
}

export function megabytesOf(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
}

export function cpuMs(pid: number | undefined): number {
  return fs
    .readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e6)
    .reduce((sum, each) => sum + each);
}
