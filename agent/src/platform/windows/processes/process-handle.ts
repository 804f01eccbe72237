/** Opening a process, and what its handle tells. A handle stays with one process even if its id is reused. */
import { isSignalled } from '../events';
import { closeHandle, lastError, systemFunction } from '../native';

export const ACCESS = {
  terminate: 0x1,
  readMemory: 0x10,
  query: 0x400,
  suspend: 0x800,
  /** Limited queries and waiting, which even protected processes allow. */
  basic: 0x1000 | 0x100000,
};

const DEBUG_PRIVILEGE = 20;
const ERROR_ACCESS_DENIED = 5;
/** From 1601, where Windows' times begin, to 1970. */
const EPOCH_OFFSET_MS = 11_644_473_600_000;

const openProcess = systemFunction<(access: number, inherits: 0, pid: number) => number>(
  'kernel32.dll',
  'intptr_t OpenProcess(uint32_t, int, uint32_t)',
);
const adjustPrivilege = systemFunction<(id: number, on: 1, ofThread: 0, was: Buffer) => number>(
  'ntdll.dll',
  'int32_t RtlAdjustPrivilege(uint32_t, uint8_t, uint8_t, void *)',
);
const getProcessTimes = systemFunction<(handle: number, ...times: Buffer[]) => number>(
  'kernel32.dll',
  'int GetProcessTimes(intptr_t, void *, void *, void *, void *)',
);
const queryImageName = systemFunction<
  (handle: number, flags: 0, name: Buffer, length: Uint32Array) => number
>('kernel32.dll', 'int QueryFullProcessImageNameW(intptr_t, uint32_t, void *, void *)');
const queryProcess = systemFunction<
  (handle: number, kind: number, answer: Buffer, size: number, written: null) => number
>('ntdll.dll', 'int32_t NtQueryInformationProcess(intptr_t, int, void *, uint32_t, void *)');

const nameBuffer = Buffer.alloc(65_536);
let hasAskedForPrivilege = false;

/** Throws as Node's own calls do: `EPERM` if it is refused, and `ESRCH` if there is no such process. */
export function useProcess<Result>(
  pid: number,
  access: number,
  use: (handle: number) => Result,
): Result {
  // An administrator has this privilege, but turned off. Without it others' processes stay closed.
  if (!hasAskedForPrivilege) adjustPrivilege(DEBUG_PRIVILEGE, 1, 0, Buffer.alloc(1));
  hasAskedForPrivilege = true;

  // Windows ignores an id's two lowest bits, so 101 would open process 100.
  if (pid % 4 !== 0 || pid <= 0 || pid >= 2 ** 32) throw processError('ESRCH');
  const handle = openProcess(access | ACCESS.basic, 0, pid);
  if (!handle) throw processError(lastError() === ERROR_ACCESS_DENIED ? 'EPERM' : 'ESRCH');
  try {
    return use(handle);
  } finally {
    closeHandle(handle);
  }
}

/** Undefined if the process cannot be opened. */
export function readProcess<Result>(
  pid: number,
  read: (handle: number) => Result,
  access = ACCESS.basic,
): Result | undefined {
  try {
    return useProcess(pid, access, read);
  } catch (error) {
    if (error instanceof ProcessError) return undefined;
    throw error;
  }
}

class ProcessError extends Error {}

export function processError(code: 'EPERM' | 'ESRCH'): Error {
  return Object.assign(new ProcessError(code), { code });
}

/** Both in Windows' units of 100 ns. */
export function timesOf(handle: number): { started: bigint; cpu: bigint } {
  const times = Buffer.alloc(32);
  if (!getProcessTimes(handle, ...[0, 8, 16, 24].map((offset) => times.subarray(offset))))
    throw processError('EPERM');
  return {
    started: times.readBigUInt64LE(0),
    cpu: times.readBigUInt64LE(16) + times.readBigUInt64LE(24),
  };
}

export function toEpochMs(windowsTime: bigint | string): number {
  return Number(windowsTime) / 10_000 - EPOCH_OFFSET_MS;
}

/** An ended process can be opened for as long as anyone holds a handle to it. */
export function hasEnded(handle: number): boolean {
  return isSignalled(handle);
}

/** The kernel's own processes have none. */
export function imagePathOf(handle: number): string | undefined {
  const length = Uint32Array.of(nameBuffer.length / 2);
  if (!queryImageName(handle, 0, nameBuffer, length)) return undefined;
  return nameBuffer.toString('utf16le', 0, (length[0] ?? 0) * 2) || undefined;
}

/** The classes of `NtQueryInformationProcess`, each with the size of its answer. */
const INFORMATION = {
  basic: [0, 48],
  io: [2, 48],
  wow64: [26, 8],
  critical: [29, 4],
  commandLine: [60, 16 + 65_536],
} as const;

export function informationOf(handle: number, name: keyof typeof INFORMATION): Buffer | undefined {
  const [kind, size] = INFORMATION[name];
  const answer = Buffer.alloc(size);
  return queryProcess(handle, kind, answer, size, null) >= 0 ? answer : undefined;
}
