/** Windows' event objects, and waiting for any kind of object. */
import { systemFunction } from './native';

export const createEvent = systemFunction<
  (attributes: Buffer | null, isManual: 0 | 1, isSet: 0, name: string | null) => number
>('kernel32.dll', 'intptr_t CreateEventW(void *, int, int, str16)');

export const setEvent = systemFunction<(event: number) => number>(
  'kernel32.dll',
  'int SetEvent(intptr_t)',
);

const waitForObject = systemFunction<(handle: number, ms: number) => number>(
  'kernel32.dll',
  'uint32_t WaitForSingleObject(intptr_t, uint32_t)',
);

/** Whether an event is set, or a process has ended, within that time. */
export function isSignalled(handle: number, withinMs = 0): boolean {
  return waitForObject(handle, Math.ceil(withinMs)) === 0;
}
