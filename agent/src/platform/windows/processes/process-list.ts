import type { ProcessIdentity } from '../../processes';
import { systemFunction } from '../native';

const SYSTEM_PROCESS_INFORMATION = 5;
const STATUS_INFO_LENGTH_MISMATCH = 0xc0000004;
const OFFSETS = { next: 0, started: 32, pid: 80 };

const querySystem = systemFunction<
  (kind: number, answer: Buffer, size: number, written: null) => number
>('ntdll.dll', 'uint32_t NtQuerySystemInformation(int, void *, uint32_t, void *)');

let answer = Buffer.alloc(256 * 1024);

export function listProcesses(): ProcessIdentity[] {
  const query = (): number => querySystem(SYSTEM_PROCESS_INFORMATION, answer, answer.length, null);
  let status: number;
  while ((status = query()) === STATUS_INFO_LENGTH_MISMATCH)
    answer = Buffer.alloc(answer.length * 2);
  if (status !== 0) return [];

  const found: ProcessIdentity[] = [];
  for (let at = 0, next = -1; next !== 0; at += next) {
    next = answer.readUInt32LE(at + OFFSETS.next);
    const pid = answer.readUInt32LE(at + OFFSETS.pid);
    const start_time = String(answer.readBigUInt64LE(at + OFFSETS.started));
    // The first stands for idle processors.
    if (pid !== 0) found.push({ pid, start_time });
  }
  return found;
}
