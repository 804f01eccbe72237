/** The DLLs that a program's file names. Only its headers and names are read, so size costs nothing. */
import fs from 'node:fs';
import { Format } from 'pe-library';

const HEADER_BYTES = 16_384;
const MAX_DLLS = 512;
const MAX_NAME_BYTES = 260;

/** Those loaded at the start, and those loaded at their first use. */
const TABLES = [
  { directory: Format.ImageDirectoryEntry.Import, entryBytes: 20, nameOffset: 12 },
  { directory: Format.ImageDirectoryEntry.DelayImport, entryBytes: 32, nameOffset: 4 },
];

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

function importsIn(read: (position: number, length: number) => Buffer<ArrayBuffer>): string[] {
  const dos = Format.ImageDosHeader.from(read(0, Format.ImageDosHeader.size));
  if (!dos.isValid()) return [];
  const start = read(dos.newHeaderAddress, HEADER_BYTES).buffer;
  const headers = Format.ImageNtHeaders.from(start);
  if (!headers.isValid()) return [];
  const sections = sectionsOf(start, headers);

  const readMapped = (address: number, length: number): Buffer => {
    const section = sections.find(
      ({ virtualAddress, sizeOfRawData }) =>
        address >= virtualAddress && address < virtualAddress + sizeOfRawData,
    );
    if (!section) return Buffer.alloc(length);
    return read(address - section.virtualAddress + section.pointerToRawData, length);
  };

  const names = new Set<string>();
  for (const { directory, entryBytes, nameOffset } of TABLES) {
    const { virtualAddress } = headers.optionalHeaderDataDirectory.get(directory);
    const table = readMapped(virtualAddress, entryBytes * MAX_DLLS);
    for (let at = nameOffset; at < table.length && table.readUInt32LE(at); at += entryBytes) {
      const [name] = readMapped(table.readUInt32LE(at), MAX_NAME_BYTES).toString('latin1').split('\0', 1);
      if (name) names.add(name);
    }
  }
  return [...names];
}

function sectionsOf(start: ArrayBuffer, headers: Format.ImageNtHeaders): Format.ImageSectionHeader[] {
  const length = headers.fileHeader.numberOfSections;
  const table = Format.ImageSectionHeaderArray.from(start, length, headers.getSectionHeaderOffset());
  return Array.from({ length }, (_, n) => table.get(n));
}
