/** Opening a file breaks a write lease on it, so such files are left alone. */
import fs from 'node:fs';
import { attempt } from '../../failure';

/** Reading the kernel's list takes up to 10 ms, so it is not read for each file. */
const CACHE_MS = 250;
const LOCKS = '/proc/locks';

export interface WriteLease {
  pid: number;
  /** The device is left out, as btrfs gives `stat` another one. */
  inode: string;
}

let cached: { at: number; leases: WriteLease[] } | undefined;
let reading: Promise<WriteLease[]> | undefined;

export function hasWriteLease(inode: number): boolean {
  if (!cached || performance.now() - cached.at > CACHE_MS) {
    const leases = parse(attempt(() => fs.readFileSync(LOCKS, 'latin1')) ?? '');
    cached = { at: performance.now(), leases };
  }
  return cached.leases.some((lease) => lease.inode === String(inode));
}

/** Takes a descriptor's path in /proc. Unlike the kernel's list, this costs other programs nothing. */
export function holdsWriteLease(path: string): boolean {
  const facts = attempt(() => fs.readFileSync(path.replace('/fd/', '/fdinfo/'), 'latin1')) ?? '';
  return parse(facts.replaceAll('lock:\t', '')).length > 0;
}

/** Callers that ask at the same time share one read. */
export function writeLeases(): Promise<WriteLease[]> {
  reading ??= fs.promises
    .readFile(LOCKS, 'latin1')
    .then(parse, () => [])
    .finally(() => (reading = undefined));
  return reading;
}

function parse(locks: string): WriteLease[] {
  const lines = /^\d+: (?:LEASE|DELEG) +(?:ACTIVE +WRITE|BREAKING +\w+) +(-?\d+) \w+:\w+:(\d+)/gm;
  return [...locks.matchAll(lines)].map(([, pid, inode = '']) => ({ pid: Number(pid), inode }));
}
