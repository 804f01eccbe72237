/** The calls that Node lacks, reached through koffi's native add-on. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Koffi from 'koffi';
import { WINDOWS_ADD_ON_FILE } from './add-on-file';

export const koffi = createRequire(__filename)(
  join(__dirname, WINDOWS_ADD_ON_FILE),
) as typeof Koffi;

export const SYSTEM_ROOT = process.env.SystemRoot ?? 'C:\\Windows';

/**
 * Declares a function of a system library, at its first call. The whole path keeps Windows from
 * searching the working folder for the library.
 */
export function systemFunction<Call extends (...args: never[]) => unknown>(
  library: string,
  prototype: string,
): Call {
  let call: Call | undefined;
  return ((...args) => {
    call ??= koffi.load(join(SYSTEM_ROOT, 'System32', library)).func(prototype) as unknown as Call;
    return call(...args);
  }) as Call;
}

/** Of the latest call through koffi on this thread. */
export const lastError = systemFunction<() => number>('kernel32.dll', 'uint32_t GetLastError()');

/** Handles are declared as `intptr_t`, and so are plain numbers. */
export const INVALID_HANDLE = -1;

export const closeHandle = systemFunction<(handle: number) => number>(
  'kernel32.dll',
  'int CloseHandle(intptr_t)',
);
