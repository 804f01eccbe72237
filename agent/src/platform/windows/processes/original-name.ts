import { koffi, systemFunction, wideText } from '../native';

/** From the program itself, and not from the file that holds its translation. */
const LANGUAGE_NEUTRAL = 2;
const MAX_VERSION_BYTES = 256 * 1024;
const MAX_NAME_LENGTH = 260;

const getVersionSize = systemFunction<(flags: number, path: string, unused: Buffer) => number>(
  'version.dll',
  'uint32_t GetFileVersionInfoSizeExW(uint32_t, const char16_t *, void *)',
);
const getVersion = systemFunction<
  (flags: number, path: string, unused: 0, size: number, block: Buffer) => number
>(
  'version.dll',
  'int GetFileVersionInfoExW(uint32_t, const char16_t *, uint32_t, uint32_t, void *)',
);
const queryValue = systemFunction<
  (block: Buffer, key: string, address: Buffer, length: Buffer) => number
>('version.dll', 'int VerQueryValueW(void *, const char16_t *, void *, void *)');

/** The name that a program was built under, from its version resource. */
export function originalName(path: string): string | undefined {
  const size = getVersionSize(LANGUAGE_NEUTRAL, path, Buffer.alloc(4));
  if (size === 0 || size > MAX_VERSION_BYTES) return undefined;
  const block = Buffer.alloc(size);
  if (!getVersion(LANGUAGE_NEUTRAL, path, 0, size, block)) return undefined;

  const translation = valueOf(block, '\\VarFileInfo\\Translation', 1);
  const own = translation && translation.length >= 4 ? [tableName(translation)] : [];
  // Many programs list one translation and have the table of another, most often American English.
  const name = [...own, '040904b0', '040904e4']
    .map((table) => valueOf(block, `\\StringFileInfo\\${table}\\OriginalFilename`, 2))
    .find(Boolean);
  return (name && wideText(name).slice(0, MAX_NAME_LENGTH)) || undefined;
}

function tableName(translation: Buffer): string {
  return Buffer.from(translation.subarray(0, 4)).swap16().toString('hex');
}

/** As a part of the block, so that a length that lies reads nothing beyond it. */
function valueOf(block: Buffer, key: string, unitBytes: number): Buffer | undefined {
  const [address, length] = [Buffer.alloc(8), Buffer.alloc(4)];
  if (!queryValue(block, key, address, length)) return undefined;
  const start = Number(address.readBigUInt64LE() - koffi.address(block));
  return start < 0 ? undefined : block.subarray(start, start + length.readUInt32LE() * unitBytes);
}
