import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { HAS_WINDOWS_PATHS } from '../paths';

/** A path with one character for each byte. Names need not be UTF-8, and this loses none. */
export type RawPath = string;

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function toBytes(path: RawPath): Buffer {
  return Buffer.from(path, 'latin1');
}

/** Half of a UTF-16 pair, which a name on Windows may hold alone. */
export const ENCODED_SURROGATE = /(\xed[\xa0-\xbf][\x80-\xbf])/;

export function surrogateOf(encoded: RawPath): number {
  return 0xd000 | ((encoded.charCodeAt(1) & 0x3f) << 6) | (encoded.charCodeAt(2) & 0x3f);
}

/**
 * For people. In a name that is not UTF-8, each byte beyond ASCII is written as `\xNN`. On Windows,
 * where that would read as a folder, an unpaired surrogate is written as `<D800>`.
 */
export function toText(path: RawPath): string {
  return /[\x80-\xff]/.test(path) ? path.split(sep).map(nameToText).join(sep) : path;
}

/** The reverse of `toText`. A name may also hold such an escape as text, so one that exists is taken as it is. */
export function fromText(text: string): RawPath {
  const raw = toRaw(text);
  if (HAS_WINDOWS_PATHS || !raw.includes('\\x') || existsSync(text)) return raw;
  return raw.replace(/\\x([89a-f][0-9a-f])/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

function nameToText(name: RawPath): string {
  const bytes = toBytes(name);
  if (isUtf8(bytes)) return bytes.toString('utf8');
  if (HAS_WINDOWS_PATHS) {
    const escaped = name.replace(
      new RegExp(ENCODED_SURROGATE, 'g'),
      (encoded) => `<${surrogateOf(encoded).toString(16).toUpperCase()}>`,
    );
    return toBytes(escaped).toString('utf8');
  }
  return name.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}
