/** Windows suspends threads, not processes, and counts how often each has been suspended. */
import { closeHandle, systemFunction } from '../native';

const THREAD_QUERY_INFORMATION = 0x40;
const THREAD_SUSPEND_COUNT = 35;
const STILL_ACTIVE = 259;

const getNextThread = systemFunction<
  (process: number, after: number, access: number, attributes: 0, flags: 0, next: Buffer) => number
>('ntdll.dll', 'int32_t NtGetNextThread(intptr_t, intptr_t, uint32_t, uint32_t, uint32_t, void *)');
const queryThread = systemFunction<
  (thread: number, kind: number, answer: Uint32Array, size: number, written: null) => number
>('ntdll.dll', 'int32_t NtQueryInformationThread(intptr_t, int, void *, uint32_t, void *)');
const getExitCode = systemFunction<(thread: number, code: Uint32Array) => number>(
  'kernel32.dll',
  'int GetExitCodeThread(intptr_t, void *)',
);

/** Of each thread that has not ended, oldest first. */
function* suspendCountsOf(process: number): Generator<number> {
  const [next, answer] = [Buffer.alloc(8), new Uint32Array(1)];
  let thread = 0;
  try {
    while (getNextThread(process, thread, THREAD_QUERY_INFORMATION, 0, 0, next) === 0) {
      if (thread) closeHandle(thread);
      thread = next.readUInt32LE();
      if (!getExitCode(thread, answer) || answer[0] !== STILL_ACTIVE) continue;
      if (queryThread(thread, THREAD_SUSPEND_COUNT, answer, 4, null) === 0) yield answer[0];
    }
  } finally {
    if (thread) closeHandle(thread);
  }
}

export function areAllThreadsSuspended(process: number): boolean {
  let hasThreads = false;
  for (const count of suspendCountsOf(process)) {
    if (count === 0) return false;
    hasThreads = true;
  }
  return hasThreads;
}

/** Threads can be added to a suspended process, so the oldest says how often it was suspended. */
export function suspensionsOf(process: number): number {
  const [oldest = 0] = suspendCountsOf(process);
  return oldest;
}
