/** The DLLs that a program's file names. Only its headers and names are read, so size costs nothing. */
import fs from 'node:fs';

const HEADER_BYTES = 16_384;
const MAX_DLLS = 512;
const MAX_NAME_BYTES = 260;

const DOS_HEADER = { bytes: 64, peHeader: 0x3c };
const PE_HEADER = { sectionCount: 6, optionalHeaderBytes: 20, optionalHeader: 24 };
/** Where the optional header has its directories, by its first word: for 32 bits, and for 64. */
const DIRECTORIES = new Map([
  [0x10b, 96],
  [0x20b, 112],
]);
const SECTION = { bytes: 40, address: 12, size: 16, position: 20 };

/** Those loaded at the start, and those loaded at their first use. */
const TABLES = [
  { directory: 1, entryBytes: 20, nameOffset: 12 },
  { directory: 13, entryBytes: 32, nameOffset: 4 },
];

/** What lies beyond the end reads as zeros. */
type Read = (position: number, length: number) => Buffer;

/** May throw if the file is malformed. */
export function importedDlls(path: string): string[] {
  const descriptor = fs.openSync(path, 'r');
  try {
    return importsIn((position, length) => {
      const bytes = Buffer.alloc(length);
      fs.readSync(descriptor, bytes, 0, length, position);
      return bytes;
    });
  } finally {
    fs.closeSync(descriptor);
  }
}

function importsIn(read: Read): string[] {
  const header = read(read(0, DOS_HEADER.bytes).readUInt32LE(DOS_HEADER.peHeader), HEADER_BYTES);
  const optional = header.subarray(PE_HEADER.optionalHeader);
  const directories = DIRECTORIES.get(optional.readUInt16LE());
  if (header.toString('latin1', 0, 4) !== 'PE\0\0' || !directories) return [];
  const directoryCount = optional.readUInt32LE(directories - 4);
  const readMapped = asMapped(read, header);

  const names = new Set<string>();
  for (const { directory, entryBytes, nameOffset } of TABLES) {
    if (directory >= directoryCount) continue;
    const address = optional.readUInt32LE(directories + 8 * directory);
    const table = readMapped(address, entryBytes * MAX_DLLS);
    for (let at = nameOffset; at < table.length && table.readUInt32LE(at); at += entryBytes) {
      const bytes = readMapped(table.readUInt32LE(at), MAX_NAME_BYTES);
      const [name] = bytes.toString('latin1').split('\0', 1);
      if (name) names.add(name);
    }
  }
  return [...names];
}

/** Reads by the addresses that the file's sections have in memory. */
function asMapped(read: Read, header: Buffer): Read {
  const first = PE_HEADER.optionalHeader + header.readUInt16LE(PE_HEADER.optionalHeaderBytes);
  const sections = Array.from({ length: header.readUInt16LE(PE_HEADER.sectionCount) }, (_, n) => {
    const section = header.subarray(first + n * SECTION.bytes);
    return {
      start: section.readUInt32LE(SECTION.address),
      size: section.readUInt32LE(SECTION.size),
      position: section.readUInt32LE(SECTION.position),
    };
  });
  return (address, length) => {
    const section = sections.find(({ start, size }) => address >= start && address < start + size);
    if (!section) return Buffer.alloc(length);
    return read(address - section.start + section.position, length);
  };
}
