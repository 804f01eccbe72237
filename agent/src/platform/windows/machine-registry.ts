/** Text values under HKEY_LOCAL_MACHINE. */
import { systemFunction } from './native';
import { systemFailure } from './system-error';

/** Windows extends the sign of 0x80000002. */
const LOCAL_MACHINE = -0x7ffffffe;
const TYPES = { text: 1, number: 4 };
const ONLY_TEXT = 0x2;
const ERROR_FILE_NOT_FOUND = 2;

const getValue = systemFunction<
  (
    root: number,
    key: string,
    name: string,
    flags: number,
    type: null,
    data: Buffer,
    size: [number],
  ) => number
>(
  'advapi32.dll',
  'int RegGetValueW(intptr_t, str16, str16, uint32_t, void *, void *, _Inout_ uint32_t *)',
);
const setValue = systemFunction<
  (root: number, key: string, name: string, type: number, data: Buffer, size: number) => number
>('advapi32.dll', 'int RegSetKeyValueW(intptr_t, str16, str16, uint32_t, void *, uint32_t)');
const deleteKey = systemFunction<(root: number, key: string) => number>(
  'advapi32.dll',
  'int RegDeleteKeyW(intptr_t, str16)',
);

/** With any `%NAME%` in it expanded. */
export function readText(key: string, name: string): string | undefined {
  const data = Buffer.alloc(2048);
  if (getValue(LOCAL_MACHINE, key, name, ONLY_TEXT, null, data, [data.length]) !== 0)
    return undefined;
  return data.toString('utf16le').split('\0')[0];
}

/** Makes the key if need be. */
export function writeValues(key: string, values: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(values)) {
    const [type, data] =
      typeof value === 'string'
        ? [TYPES.text, Buffer.from(`${value}\0`, 'utf16le')]
        : [TYPES.number, Buffer.from(Uint32Array.of(value).buffer)];
    const code = setValue(LOCAL_MACHINE, key, name, type, data, data.length);
    if (code !== 0) throw systemFailure(`Cannot write to HKLM\\${key}`, code);
  }
}

/** One that has no keys below it. */
export function removeKey(key: string): void {
  const code = deleteKey(LOCAL_MACHINE, key);
  if (code !== 0 && code !== ERROR_FILE_NOT_FOUND)
    throw systemFailure(`Cannot remove HKLM\\${key}`, code);
}
