/** What a process was started with: its command line and its working folder. */
import { basename, resolve } from 'node:path';
import { systemFunction } from '../native';
import { ACCESS, imagePathOf, informationOf, readProcess } from './process-handle';
import { isSystemProgram } from './system-programs';
import { wordsOf } from './words';

/** Where a process's environment block leads to its parameters, and where these hold each text. */
const LAYOUTS = {
  wide: { pointerBytes: 8, parameters: 0x20, folder: 0x38, commandLine: 0x70 },
  narrow: { pointerBytes: 4, parameters: 0x10, folder: 0x24, commandLine: 0x40 },
};
const TEXT_HEADER_BYTES = 16;

const readProcessMemory = systemFunction<
  (handle: number, address: bigint, into: Buffer, size: number, read: null) => number
>('kernel32.dll', 'int ReadProcessMemory(intptr_t, uintptr_t, void *, size_t, void *)');

export function argumentsOf(pid: number): string[] {
  const line = readProcess(pid, reportedCommandLine) ?? parameterOf(pid, 'commandLine');
  const isCmd = (): boolean =>
    basename(readProcess(pid, imagePathOf) ?? '').toLowerCase() === 'cmd.exe';
  return line ? wordsOf(line, isCmd()) : [];
}

export function workingFolderOf(pid: number): string | undefined {
  const folder = parameterOf(pid, 'folder');
  return folder && resolve(folder);
}

/** Wine lacks this query. */
function reportedCommandLine(handle: number): string | undefined {
  const answer = informationOf(handle, 'commandLine');
  return answer?.toString('utf16le', TEXT_HEADER_BYTES, TEXT_HEADER_BYTES + answer.readUInt16LE());
}

function parameterOf(pid: number, name: 'folder' | 'commandLine'): string | undefined {
  // Security products take a reader of lsass.exe's memory for a thief of passwords.
  if (isSystemProgram(readProcess(pid, imagePathOf))) return undefined;
  return readProcess(pid, (handle) => readParameter(handle, name), ACCESS.readMemory);
}

function readParameter(handle: number, name: 'folder' | 'commandLine'): string | undefined {
  // A 32-bit process has a second block, and keeps only that one up to date.
  const narrowBlock = informationOf(handle, 'wow64')?.readBigUInt64LE();
  const block = narrowBlock || informationOf(handle, 'basic')?.readBigUInt64LE(8);
  const layout = narrowBlock ? LAYOUTS.narrow : LAYOUTS.wide;

  const bytesAt = (address: bigint, size: number): Buffer | undefined => {
    const bytes = Buffer.alloc(size);
    return readProcessMemory(handle, address, bytes, size, null) ? bytes : undefined;
  };
  const pointerAt = (address: bigint): bigint | undefined => {
    const bytes = bytesAt(address, layout.pointerBytes);
    return bytes && Buffer.concat([bytes], 8).readBigUInt64LE();
  };

  const parameters = block && pointerAt(block + BigInt(layout.parameters));
  if (!parameters) return undefined;
  const header = parameters + BigInt(layout[name]);
  const length = bytesAt(header, 2)?.readUInt16LE();
  const text = pointerAt(header + BigInt(layout.pointerBytes));
  return length && text ? bytesAt(text, length)?.toString('utf16le') : undefined;
}
