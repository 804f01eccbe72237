/** The calls that Node lacks, reached through koffi's native add-on. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Koffi from 'koffi';
import { WINDOWS_ADD_ON_FILE } from './add-on-file';

export const koffi = createRequire(__filename)(
  join(__dirname, WINDOWS_ADD_ON_FILE),
) as typeof Koffi;

export const SYSTEM_ROOT = process.env.SystemRoot ?? 'C:\\Windows';

/** The whole path keeps Windows from searching the working folder for the library. */
export function systemLibrary(name: string): ReturnType<typeof koffi.load> {
  return koffi.load(join(SYSTEM_ROOT, 'System32', name));
}

/** Declares a function of a system library, at its first call. */
export function systemFunction<Call extends (...args: never[]) => unknown>(
  library: string,
  prototype: string,
): Call {
  let call: Call | undefined;
  return ((...args) => {
    call ??= systemLibrary(library).func(prototype) as unknown as Call;
    return call(...args);
  }) as Call;
}

/** A function that takes only numbers and buffers. */
export type PlainCall = (...args: (Buffer | number | null)[]) => number;

export function kernel32(prototype: string): PlainCall {
  return systemFunction<PlainCall>('kernel32.dll', prototype);
}

/** Of the latest call through koffi on this thread. */
export const lastError = systemFunction<() => number>('kernel32.dll', 'uint32_t GetLastError()');

/** Handles are declared as `intptr_t`, and so are plain numbers. */
export const INVALID_HANDLE = -1;
export const CURRENT_PROCESS = -1;

export const closeHandle = systemFunction<(handle: number) => number>(
  'kernel32.dll',
  'int CloseHandle(intptr_t)',
);

export const localFree = systemFunction<(memory: unknown) => unknown>(
  'kernel32.dll',
  'void *LocalFree(void *)',
);

export const copyFromAddress = systemFunction<
  (to: Buffer, from: number | bigint, size: number) => void
>('ntdll.dll', 'void RtlMoveMemory(void *, uintptr_t, size_t)');

/** The text of a buffer that a call has filled, up to its terminator. */
export function wideText(buffer: Buffer): string {
  return buffer.toString('utf16le').split('\0', 1)[0] ?? '';
}
