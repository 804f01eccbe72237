import { systemFunction } from '../native';
import { MARKS } from './providers';
import { check, TRACE_LIBRARY } from './trace-library';

const LEVEL_INFORMATION = 4;

const register = systemFunction<
  (provider: Buffer, callback: null, context: null, handle: Buffer) => number
>(TRACE_LIBRARY, 'uint32_t EventRegister(void *, void *, void *, void *)');
const writeString = systemFunction<
  (handle: bigint, level: number, keywords: number, text: string) => number
>(TRACE_LIBRARY, 'uint32_t EventWriteString(uint64_t, uint8_t, uint64_t, const char16_t *)');

/** Returns what puts a number into the stream of events. */
export function openMarks(): (mark: number) => void {
  const registered = Buffer.alloc(8);
  check('EventRegister', register(MARKS.id, null, null, registered));
  const handle = registered.readBigUInt64LE();
  return (mark) =>
    check('EventWriteString', writeString(handle, LEVEL_INFORMATION, MARKS.keywords, String(mark)));
}
