import type { ProcessControl, ProcessIdentity, ProcessStatus } from '../../processes';
import { systemFunction } from '../native';
import { argumentsOf } from './parameters';
import { ACCESS, informationOf, processError, readProcess, useProcess } from './process-handle';
import { isRunningAs, programPath, statusOf } from './status';
import { isSystemProgram, liesInSystemFolder } from './system-programs';
import { areAllThreadsSuspended, suspensionsOf } from './threads';

const KILLED_EXIT_CODE = 1;

const suspendProcess = systemFunction<(handle: number) => number>(
  'ntdll.dll',
  'int32_t NtSuspendProcess(intptr_t)',
);
const resumeProcess = systemFunction<(handle: number) => number>(
  'ntdll.dll',
  'int32_t NtResumeProcess(intptr_t)',
);
const terminateProcess = systemFunction<(handle: number, exitCode: number) => number>(
  'ntdll.dll',
  'int32_t NtTerminateProcess(intptr_t, int32_t)',
);

export const processControl: ProcessControl = {
  suspend: (target) => actOn(target, ACCESS.suspend, suspend),
  resume: (target) => actOn(target, ACCESS.suspend, resume),
  kill: (target) => actOn(target, ACCESS.terminate, kill),
  isSuspensionPending: (pid) => !!readProcess(pid, suspensionsOf, ACCESS.query),
  protectedAs,
};

/** The start time is read from the handle that acts, so the id cannot pass to another in between. */
function actOn(target: ProcessIdentity, access: number, act: (handle: number) => number): void {
  useProcess(target.pid, access | ACCESS.query, (handle) => {
    if (!isRunningAs(handle, target.start_time)) throw processError('ESRCH');
    if (act(handle) < 0) throw processError('EPERM');
  });
}

/** Suspensions nest, so one that would change nothing is left out. */
function suspend(handle: number): number {
  return areAllThreadsSuspended(handle) ? 0 : suspendProcess(handle);
}

function resume(handle: number): number {
  let status = resumeProcess(handle);
  for (let left = suspensionsOf(handle); left > 0 && status >= 0; left--)
    status = resumeProcess(handle);
  return status;
}

function kill(handle: number): number {
  if (isCritical(handle))
    throw new Error('it has marked itself as critical, so Windows would crash if it ended');
  return terminateProcess(handle, KILLED_EXIT_CODE);
}

function isCritical(handle: number): boolean {
  return !!informationOf(handle, 'critical')?.readUInt32LE();
}

function protectedAs(status: ProcessStatus): string | undefined {
  const { pid } = status;
  if (pid === process.pid) return 'the agent itself';
  if (status.isKernelThread) return 'part of the kernel';
  const path = programPath(pid);
  // Any elevated program can call itself critical, so that alone spares none.
  if (
    isSystemProgram(path) ||
    (liesInSystemFolder(path) && readProcess(pid, isCritical, ACCESS.query))
  )
    return 'part of Windows';
  if (status.parent === process.pid && argumentsOf(pid)[1] === __filename)
    return 'part of the agent';
  return startedTheAgent(status) ? 'what the agent runs under' : undefined;
}

function startedTheAgent({ pid }: ProcessStatus): boolean {
  const seen = new Set<number>();
  let ancestor = statusOf(process.pid);
  while (ancestor && ancestor.pid !== pid && !seen.has(ancestor.pid)) {
    seen.add(ancestor.pid);
    ancestor = statusOf(ancestor.parent);
  }
  return ancestor?.pid === pid;
}
