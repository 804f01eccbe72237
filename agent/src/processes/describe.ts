import { basename } from 'node:path';
import {
  FINDING_LIMITS,
  type FindingProcess,
  type ProcessDetails,
} from '@redoubt/shared-contracts/findings';
import { attempt } from '../failure';
import { scriptArgument } from '../interpreters';
import type {
  ProcessIdentity,
  ProcessInspector,
  ProcessStatus,
  Program,
} from '../platform/processes';
import { redactedCommandLine } from './command-line';
import { programHash } from './program-hash';

/** The process and its parents, marked as a guess. Undefined if it has already ended. */
export function describeSuspect(
  processes: ProcessInspector,
  pid: number,
): FindingProcess | undefined {
  const status = processes.statusOf(pid);
  if (!status) return undefined;
  const details = detailsOf(processes, status);
  if (!details.command_line) return undefined;
  return { ...details, attribution: 'probable', parents: parentsOf(processes, status) };
}

/** Nearest first. */
export function parentsOf(processes: ProcessInspector, status: ProcessStatus): ProcessDetails[] {
  const parents: ProcessDetails[] = [];
  let parent = processes.statusOf(status.parent);
  while (parent && parents.length < FINDING_LIMITS.parents) {
    parents.push(detailsOf(processes, parent));
    parent = processes.statusOf(parent.parent);
  }
  return parents;
}

/** With its program's SHA-256 and signer, which are worth their cost only for a process that is reported. */
export function withHash(processes: ProcessInspector, process: FindingProcess): FindingProcess {
  const { pid, start_time, path } = process;
  if (pid === undefined || start_time === undefined || !path || process.sha256) return process;

  const isThere = processes.isRunning({ pid, start_time }) && processes.programPath(pid) === path;
  const file = isThere ? processes.programFile(pid) : path;
  // On Windows a file's owner can set all of its times, so they do not prove it unchanged. But
  // nobody can write to a program while it runs.
  const scope = processes.isWindows ? `${pid}:${start_time}` : undefined;
  const sha256 = attempt(() => programHash(file, scope));
  // The same bytes have the same signer.
  const signer = sha256 && processes.executables?.signerOf(file, sha256);
  return { ...process, sha256, ...(signer && { signer }) };
}

export function detailsOf(
  processes: ProcessInspector,
  { pid, start_time, name: shortName }: ProcessIdentity & { name?: string },
  { path, args }: Program = { path: processes.programPath(pid), args: processes.argumentsOf(pid) },
): ProcessDetails {
  const name = path ? basename(path) : shortName;
  const script = scriptArgument(name ?? '', args);
  return {
    pid,
    start_time,
    name,
    path,
    command_line: redactedCommandLine(args, processes.isWindows).slice(0, FINDING_LIMITS.text),
    script: script && processes.locateScript(pid, script),
    user: processes.userOf(pid),
  };
}
