import LIBMAGIC from './signatures.json';

/** libmagic knows these by arithmetic or by following an offset, which a signature cannot hold. */
const COMPUTED = {
  'application/gzip': ['0:1f8b08'],
  'application/x-dosexec': ['0:4d5a90'],
  'application/zlib': ['0:7801', '0:785e', '0:789c', '0:78da'],
  'application/zstd': ['0:502a4d18'],
};

export interface Signature {
  /** A media type, or libmagic's description of a format that has none. */
  format: string;
  /** `4:6674` is two bytes from offset 4. In `1:f0&f6`, only the bits after the `&` count. */
  pattern: string;
  /** Each is an offset, a mask and a value in one number. Most are never needed, and save memory. */
  bytes?: number[];
}

/** The first whole byte that is not zero, under which a signature is filed. */
const KEY = /(\d+):((?:00)*)(?!00)(\w\w)(?!&)/;

/** By offset, then by the byte there. */
const index = new Map<number, Signature[][]>();

for (const formats of [LIBMAGIC, COMPUTED] as Record<string, string[]>[]) {
  for (const format in formats) formats[format]?.forEach((pattern) => add({ format, pattern }));
}

function add(signature: Signature): void {
  const key = KEY.exec(signature.pattern);
  if (!key) return;
  const offset = Number(key[1]) + key[2]!.length / 2;
  const byValue = index.get(offset) ?? [];
  (byValue[parseInt(key[3]!, 16)] ??= []).push(signature);
  index.set(offset, byValue);
}

function bytesOf(signature: Signature): number[] {
  return (signature.bytes ??= signature.pattern.split(' ').flatMap((run) => {
    const [offset = '', values = '', mask = 'ff'] = run.split(/[:&]/);
    return (values.match(/../g) ?? []).map(
      (value, n) => ((Number(offset) + n) << 16) | parseInt(mask + value, 16),
    );
  }));
}

/** Fewer than three whole bytes. */
export function isShort(signature: Signature): boolean {
  return bytesOf(signature).filter((byte) => (byte & 0xffff) >= 0xff00).length < 3;
}

/** The one that starts first is the best, and then the longest. */
function rankOf(signature: Signature): number {
  const bytes = bytesOf(signature);
  return bytes.length - (bytes[0]! >> 16) * 256;
}

export function signatureOf(head: Uint8Array): Signature | undefined {
  const fits = (byte: number): boolean =>
    byte >> 16 < head.length && (head[byte >> 16]! & (byte >> 8) & 0xff) === (byte & 0xff);
  let best: Signature | undefined;
  index.forEach((byValue, offset) => {
    byValue[head[offset] ?? 0]?.forEach((signature) => {
      if (bytesOf(signature).every(fits) && !(best && rankOf(best) >= rankOf(signature)))
        best = signature;
    });
  });
  return best;
}

/*! signatures.json is made from the database of file 5.48 (libmagic), under this licence:

Copyright (c) Ian F. Darwin 1986, 1987, 1989, 1990, 1991, 1992, 1994, 1995.
Software written by Ian F. Darwin and others;
maintained 1994- Christos Zoulas.

This software is not subject to any export provision of the United States
Department of Commerce, and may be exported to any country or planet.

Redistribution and use in source and binary forms, with or without
modification, are permitted provided that the following conditions
are met:
1. Redistributions of source code must retain the above copyright
   notice immediately at the beginning of the file, without modification,
   this list of conditions, and the following disclaimer.
2. Redistributions in binary form must reproduce the above copyright
   notice, this list of conditions and the following disclaimer in the
   documentation and/or other materials provided with the distribution.

THIS SOFTWARE IS PROVIDED BY THE AUTHOR AND CONTRIBUTORS ``AS IS'' AND
ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE
IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE
ARE DISCLAIMED. IN NO EVENT SHALL THE AUTHOR OR CONTRIBUTORS BE LIABLE FOR
ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL
DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS
OR SERVICES; LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION)
HOWEVER CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT
LIABILITY, OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY
OUT OF THE USE OF THIS SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF
SUCH DAMAGE.
*/
