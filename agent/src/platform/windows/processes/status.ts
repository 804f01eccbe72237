import { basename } from 'node:path';
import type { ProcessIdentity, ProcessStatus } from '../../processes';
import {
  ACCESS,
  hasEnded,
  imagePathOf,
  informationOf,
  readProcess,
  timesOf,
} from './process-handle';
import { areAllThreadsSuspended } from './threads';

const SYSTEM_PID = 4;
const PARENT_OFFSET = 40;

export function statusOf(pid: number): ProcessStatus | undefined {
  const read = (handle: number): ProcessStatus => {
    const { started } = timesOf(handle);
    const path = imagePathOf(handle);
    const parent = parentOf(handle, started);
    const isKernel = pid === SYSTEM_PID || (parent === SYSTEM_PID && !path);
    const ended = hasEnded(handle);
    return {
      pid,
      start_time: String(started),
      name: path ? basename(path) : isKernel ? 'System' : '',
      parent,
      leadsSession: false,
      hasTerminal: false,
      isKernelThread: isKernel,
      isStartedByKernel: isKernel,
      stopped: !ended && areAllThreadsSuspended(handle),
      ended,
      endedChildWork: 0,
    };
  };
  // A protected process refuses the access that its threads need.
  return readProcess(pid, read, ACCESS.query) ?? readProcess(pid, read);
}

/** Windows keeps the id of a parent that has ended, and a younger process may have it by now. */
function parentOf(handle: number, started: bigint): number {
  const pid = informationOf(handle, 'basic')?.readUInt32LE(PARENT_OFFSET) ?? 0;
  const parentStarted = readProcess(pid, (parent) => timesOf(parent).started);
  return parentStarted !== undefined && parentStarted <= started ? pid : 0;
}

export function startTimeOf(pid: number): string | undefined {
  return readProcess(pid, (handle) => String(timesOf(handle).started));
}

export function isRunningAs(handle: number, startTime: string): boolean {
  return String(timesOf(handle).started) === startTime && !hasEnded(handle);
}

export function isRunning({ pid, start_time }: ProcessIdentity): boolean {
  return readProcess(pid, (handle) => isRunningAs(handle, start_time)) ?? false;
}

export function programPath(pid: number): string | undefined {
  return readProcess(pid, imagePathOf);
}
