type Signature = readonly [type: string, magic: string, offset?: number];

/** The type of containers that announce ciphertext in their header. */
export const ENCRYPTED = 'encrypted';

/** Compressed formats matter most here: only their header tells them from ciphertext. */
const SIGNATURES: readonly Signature[] = [
  [ENCRYPTED, 'Salted__'],
  [ENCRYPTED, 'age-encryption.org/'],
  [ENCRYPTED, '-----BEGIN AGE ENCRYPTED FILE-----'],
  [ENCRYPTED, '-----BEGIN PGP MESSAGE-----'],
  [ENCRYPTED, '\x8c\x0d\x04'],
  [ENCRYPTED, 'VimCrypt~'],
  ['pdf', '%PDF-'],
  ['office', '\xd0\xcf\x11\xe0'],
  ['sqlite', 'SQLite format 3'],
  ['parquet', 'PAR1'],
  ['zip', 'PK\x03\x04'],
  ['zip', 'PK\x05\x06'],
  ['zip', 'PK\x07\x08'],
  ['gzip', '\x1f\x8b\x08'],
  ['compress', '\x1f\x9d'],
  ['bzip2', 'BZh'],
  ['xz', '\xfd7zXZ'],
  ['lzma', '\x5d\x00\x00'],
  ['lzip', 'LZIP'],
  ['lrzip', 'LRZI'],
  ['bzip3', 'BZ3v'],
  ['zpaq', '7kSt'],
  ['lzop', '\x89LZO'],
  ['lz4', '\x04\x22\x4d\x18'],
  ['zstd', '\x28\xb5\x2f\xfd'],
  ['zstd', '\x50\x2a\x4d\x18'],
  ['snappy', 'sNaPpY', 4],
  ['zlib', '\x78\x01'],
  ['zlib', '\x78\x5e'],
  ['zlib', '\x78\x9c'],
  ['zlib', '\x78\xda'],
  ['7z', '7z\xbc\xaf'],
  ['rar', 'Rar!'],
  ['cab', 'MSCF'],
  ['tar', 'ustar', 257],
  ['ar', '!<arch>'],
  ['rpm', '\xed\xab\xee\xdb'],
  ['squashfs', 'hsqs'],
  ['git', 'PACK\x00'],
  ['git', 'DIRC\x00'],
  ['git', '\xfftOc'],
  ['jpeg', '\xff\xd8\xff'],
  ['jpeg-2000', 'jP  ', 4],
  ['jpeg-xl', '\xff\x0a'],
  ['jpeg-xl', 'JXL ', 4],
  ['png', '\x89PNG'],
  ['gif', 'GIF8'],
  ['tiff', 'II*\x00'],
  ['tiff', 'MM\x00*'],
  ['photoshop', '8BPS'],
  ['riff', 'RIFF'],
  ['mp4', 'ftyp', 4],
  ['matroska', '\x1a\x45\xdf\xa3'],
  ['ogg', 'OggS'],
  ['flac', 'fLaC'],
  ['mp3', 'ID3'],
  ['mp3', '\xff\xfb'],
  ['woff', 'wOFF'],
  ['woff', 'wOF2'],
  ['elf', '\x7fELF'],
  ['exe', 'MZ\x90'],
  ['wasm', '\x00asm'],
  ['class', '\xca\xfe\xba\xbe'],
];

/** What a whole file of the format has near its end. */
const CLOSING_MARKS: Partial<Record<string, string>> = {
  pdf: '%%EOF',
  zip: 'PK\x05\x06',
  png: 'IEND',
  jpeg: '\xff\xd9',
};

/** How a 7z archive's index names AES. */
const SEVEN_ZIP_CIPHER = '\x06\xf1\x07\x01';

export function formatOf(head: Uint8Array, tail: Uint8Array): string | undefined {
  const format = SIGNATURES.find(([, magic, offset = 0]) => holdsAt(head, magic, offset))?.[0];
  const hasPassword =
    (format === 'zip' && isLockedZip(head)) || (format === '7z' && holds(tail, SEVEN_ZIP_CIPHER));
  return hasPassword ? ENCRYPTED : format;
}

/** The first entry's version and method are small numbers, and its first flag means a password. */
function isLockedZip([, , kind, , , versionHigh, flags = 0, , , methodHigh]: Uint8Array): boolean {
  return kind === 3 && versionHigh === 0 && methodHigh === 0 && (flags & 1) === 1;
}

/** Undefined for a format that has no closing mark. */
export function isComplete(format: string, tail: Uint8Array): boolean | undefined {
  const mark = CLOSING_MARKS[format];
  if (!mark) return undefined;
  // Two bytes turn up by chance, so they count only at the very end.
  return holds(mark.length > 2 ? tail : tail.subarray(-16), mark);
}

function holds(block: Uint8Array, magic: string): boolean {
  for (let offset = block.length - magic.length; offset >= 0; offset--) {
    if (holdsAt(block, magic, offset)) return true;
  }
  return false;
}

export function holdsAt(block: Uint8Array, magic: string, offset: number): boolean {
  for (let index = 0; index < magic.length; index++) {
    if (block[offset + index] !== magic.charCodeAt(index)) return false;
  }
  return true;
}
