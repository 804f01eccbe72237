/**
 * The handles of other processes. A query on one can hang, so the agent itself never makes one.
 * The table of the whole system is not used: reading it while a process starts crashes Wine 8.
 */
import { toRaw, toText } from '../../../raw-path';
import { closeHandle, CURRENT_PROCESS, systemFunction } from '../../native';
import { ACCESS, readProcess } from '../../processes/process-handle';
import { duplicate, FILE_READ_ATTRIBUTES, openHandle, pathOfHandle, SHARE_ALL } from '../calls';
import { handleKey } from './channel';

export const PROCESS_DUP_HANDLE = 0x40;
const PROCESS_HANDLE_INFORMATION = 51;
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004;
const MAX_TABLE_BYTES = 16 * 1024 * 1024;
const FIRST_ENTRY_AT = 16;
const ENTRY = { bytes: 40, access: 24, type: 28 };
const OBJECT_BASICS = { kind: 0, bytes: 56, access: 4 };
/** Writing, appending and deleting, which renaming also takes. */
const CHANGING_ACCESS = 0x2 | 0x4 | 0x1_0000;
const FILE_TYPE_DISK = 1;

const HANDLE_STEP = 4;
/** A new handle takes the lowest free number, so a long gap is the end. */
const MAX_GAP = 12;
/** A number that was no file so many times in a row is left alone for a while. */
const SETTLED = { looks: 3, forMs: 2000 };

type Query = (handle: number, kind: number, answer: Buffer, size: number, needed: null) => number;
const queryProcess = systemFunction<Query>(
  'ntdll.dll',
  'uint32_t NtQueryInformationProcess(intptr_t, int, void *, uint32_t, void *)',
);
const queryObject = systemFunction<Query>(
  'ntdll.dll',
  'uint32_t NtQueryObject(intptr_t, int, void *, uint32_t, void *)',
);
const getFileType = systemFunction<(handle: number) => number>(
  'kernel32.dll',
  'uint32_t GetFileType(intptr_t)',
);

interface Entry {
  handle: number;
  access: number;
  type: number;
}

interface Inspected {
  isFile: boolean;
  /** Only if the handle may change the file. */
  path?: string;
}

export class HandleTable {
  /** Handles that are not to be queried, each as `handleKey` gives it. */
  skipped = new Set<number>();
  private table = Buffer.alloc(64 * 1024);
  /** Undefined on a system that does not list a process's handles, where each number is tried. */
  private readonly fileType = this.findFileType();
  private readonly timesNoFile = new Map<number, number>();
  private countedSince = 0;

  /** `onQuery` is told of each query before it is made, and with 0 when it has returned. */
  constructor(private readonly onQuery: (key: number) => void) {}

  /** The files that the process may write to or delete. A quick look may miss one. */
  filesOf(pid: number, isQuick: boolean): string[] {
    const read = (owner: number): string[] =>
      this.fileType === undefined
        ? this.tryNumbers(owner, pid, isQuick)
        : this.entriesOf(owner)
            .filter(({ type, access }) => type === this.fileType && access & CHANGING_ACCESS)
            .flatMap(({ handle }) => this.inspect(owner, pid, handle)?.path ?? []);
    return readProcess(pid, read, PROCESS_DUP_HANDLE | ACCESS.query) ?? [];
  }

  private tryNumbers(owner: number, pid: number, isQuick: boolean): string[] {
    if (performance.now() - this.countedSince > SETTLED.forMs) {
      this.countedSince = performance.now();
      for (const [key, times] of this.timesNoFile) {
        if (times < SETTLED.looks) this.timesNoFile.delete(key);
        else this.timesNoFile.set(key, SETTLED.looks - 1);
      }
    }
    const paths: string[] = [];
    for (let handle = HANDLE_STEP, gap = 0; gap < MAX_GAP; handle += HANDLE_STEP) {
      const key = handleKey(pid, handle);
      const times = this.timesNoFile.get(key) ?? 0;
      const isSettled = isQuick && times >= SETTLED.looks;
      const found: Inspected | undefined = isSettled
        ? { isFile: false }
        : this.inspect(owner, pid, handle);
      gap = found ? 0 : gap + 1;
      if (found?.isFile === false) this.timesNoFile.set(key, times + 1);
      else this.timesNoFile.delete(key);
      if (found?.path) paths.push(found.path);
    }
    return paths;
  }

  /** The copy keeps a file open even if its owner closes it, so it is held for these calls alone. */
  private inspect(owner: number, pid: number, handle: number): Inspected | undefined {
    const key = handleKey(pid, handle);
    if (this.skipped.has(key)) return { isFile: false };
    const copy = duplicate(owner, handle);
    if (copy === undefined) return undefined;
    this.onQuery(key);
    const isFile = getFileType(copy) === FILE_TYPE_DISK;
    const path = isFile && accessOf(copy) & CHANGING_ACCESS ? pathOfHandle(copy) : undefined;
    closeHandle(copy);
    this.onQuery(0);
    return { isFile, path: path && toText(path) };
  }

  /** The numbers of the types differ between versions of Windows. */
  private findFileType(): number | undefined {
    const own = openHandle(toRaw(process.execPath), FILE_READ_ATTRIBUTES, SHARE_ALL, 0);
    const entry = this.entriesOf(CURRENT_PROCESS).find(({ handle }) => handle === own);
    closeHandle(own);
    return entry?.type;
  }

  private entriesOf(owner: number): Entry[] {
    const query = (): number =>
      queryProcess(owner, PROCESS_HANDLE_INFORMATION, this.table, this.table.length, null);
    let status = query();
    while (status === STATUS_INFO_LENGTH_MISMATCH && this.table.length < MAX_TABLE_BYTES) {
      this.table = Buffer.alloc(this.table.length * 2);
      status = query();
    }
    const { table } = this;
    return Array.from({ length: status === 0 ? table.readUInt32LE(0) : 0 }, (_, index) => {
      const at = FIRST_ENTRY_AT + index * ENTRY.bytes;
      return {
        handle: table.readUInt32LE(at),
        access: table.readUInt32LE(at + ENTRY.access),
        type: table.readUInt32LE(at + ENTRY.type),
      };
    });
  }
}

function accessOf(handle: number): number {
  const basics = Buffer.alloc(OBJECT_BASICS.bytes);
  queryObject(handle, OBJECT_BASICS.kind, basics, basics.length, null);
  return basics.readUInt32LE(OBJECT_BASICS.access);
}
