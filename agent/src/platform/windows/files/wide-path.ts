/** Between raw paths and the UTF-16 of Windows' calls. Node spells an unpaired surrogate as if it were a character. */
import { toNamespacedPath } from 'node:path';
import { ENCODED_SURROGATE, surrogateOf, toBytes, toRaw, type RawPath } from '../../raw-path';

const UNPAIRED_SURROGATE = /(\p{Surrogate})/u;

export function rawFromWide(wide: string): RawPath {
  return wide
    .split(UNPAIRED_SURROGATE)
    .map((part, index) => (index % 2 === 0 ? toRaw(part) : encodeSurrogate(part.charCodeAt(0))))
    .join('');
}

export function wideFromRaw(path: RawPath): string {
  return path
    .split(ENCODED_SURROGATE)
    .map((part, index) =>
      index % 2 === 0 ? toBytes(part).toString() : String.fromCharCode(surrogateOf(part)),
    )
    .join('');
}

/** As an argument of a call, in the form that has no limit of 260 characters. */
export function pathArgument(path: RawPath): Buffer {
  return Buffer.from(`${toNamespacedPath(wideFromRaw(path))}\0`, 'utf16le');
}

function encodeSurrogate(code: number): RawPath {
  return String.fromCharCode(0xed, 0x80 | ((code >> 6) & 0x3f), 0x80 | (code & 0x3f));
}
