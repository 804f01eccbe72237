import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  FINDING_LIMITS,
  type FindingProcess,
  type ProcessDetails,
} from '@redoubt/shared-contracts/findings';
import { attempt } from '../failure';
import { redactedCommandLine, scriptArgument } from './command-line';
import { argumentsOf, readLink, readProc, statusOf, type ProcessStatus } from './proc';

const MOST_HASHED_BYTES = 256 * 1024 * 1024;
const MOST_REMEMBERED_HASHES = 500;

const hashes = new Map<string, string>();

/** The process and its parents, marked as a guess. Undefined if it has already ended. */
export function describeSuspect(pid: number): FindingProcess | undefined {
  const status = statusOf(pid);
  if (!status) return undefined;
  const details = detailsOf(status);
  if (!details.command_line) return undefined;

  const parents: ProcessDetails[] = [];
  let parent = statusOf(status.parent);
  const sha256 = attempt(() => programHash(pid));
  while (parent && parents.length < FINDING_LIMITS.parents) {
    parents.push(detailsOf(parent));
    parent = statusOf(parent.parent);
  }
  return { ...details, sha256, attribution: 'probable', parents };
}

export function programName(pid: number): string | undefined {
  const path = programPath(pid);
  return path && basename(path);
}

export function programPath(pid: number): string | undefined {
  return readLink(pid, 'exe')?.replace(/ \(deleted\)$/, '');
}

function detailsOf({ pid, start_time, name: shortName }: ProcessStatus): ProcessDetails {
  const path = programPath(pid);
  const name = path ? basename(path) : shortName;
  const args = argumentsOf(pid);
  return {
    pid,
    start_time,
    name,
    path,
    command_line: redactedCommandLine(args).slice(0, FINDING_LIMITS.text),
    script: scriptOf(pid, name, args),
    user: userOf(pid),
  };
}

function scriptOf(pid: number, program: string, args: string[]): string | undefined {
  const script = scriptArgument(program, args);
  if (!script) return undefined;
  const path = resolve(readLink(pid, 'cwd') ?? '/', script);
  if (fs.existsSync(path)) return path;
  // It has changed folder since it started. Shells keep their script open, on a high descriptor.
  const held = ['255', '10'].map((descriptor) => readLink(pid, `fd/${descriptor}`));
  return held.find((file) => file && basename(file) === basename(script)) ?? script;
}

function userOf(pid: number): string | undefined {
  const uid = /^Uid:\s*(\d+)/m.exec(readProc(pid, 'status') ?? '')?.[1];
  if (uid === undefined) return undefined;
  const accounts = attempt(() => fs.readFileSync('/etc/passwd', 'utf8')) ?? '';
  return new RegExp(`^([^:\\n]+):[^:\\n]*:${uid}:`, 'm').exec(accounts)?.[1] ?? uid;
}

/** Read through /proc, which gives the running program even if its file has been replaced. */
function programHash(pid: number): string | undefined {
  const descriptor = fs.openSync(`/proc/${pid}/exe`, 'r');
  try {
    const { dev, ino, size, ctimeMs } = fs.fstatSync(descriptor);
    if (size > MOST_HASHED_BYTES) return undefined;
    const version = `${dev}:${ino}:${size}:${ctimeMs}`;
    if (hashes.size >= MOST_REMEMBERED_HASHES) hashes.clear();
    if (!hashes.has(version)) hashes.set(version, hashOf(descriptor));
    return hashes.get(version);
  } finally {
    fs.closeSync(descriptor);
  }
}

function hashOf(descriptor: number): string {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(1024 * 1024);
  for (let read; (read = fs.readSync(descriptor, block)) > 0;) {
    hash.update(block.subarray(0, read));
  }
  return hash.digest('hex');
}
