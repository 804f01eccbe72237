/** The system's table of handles. A query on another process's handle can hang, so the agent itself never makes one. */
import { toRaw, toText } from '../../../raw-path';
import { closeHandle, systemFunction } from '../../native';
import { readProcess } from '../../processes/process-handle';
import { duplicate, FILE_READ_ATTRIBUTES, openHandle, pathOfHandle, SHARE_ALL } from '../calls';
import { handleKey, type Holding } from './channel';

export const PROCESS_DUP_HANDLE = 0x40;
const SYSTEM_EXTENDED_HANDLE_INFORMATION = 64;
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004;
const MAX_TABLE_BYTES = 256 * 1024 * 1024;
const FIRST_ENTRY_AT = 16;
const ENTRY = { bytes: 40, pid: 8, handle: 16, access: 24, type: 30 };
/** Writing, appending and deleting, which renaming also takes. */
const CHANGING_ACCESS = 0x2 | 0x4 | 0x1_0000;
const FILE_TYPE_DISK = 1;

const querySystem = systemFunction<(kind: number, table: Buffer, size: number, needed: null) => number>(
  'ntdll.dll',
  'uint32_t NtQuerySystemInformation(int, void *, uint32_t, void *)',
);
const getFileType = systemFunction<(handle: number) => number>(
  'kernel32.dll',
  'uint32_t GetFileType(intptr_t)',
);

export class HandleTable {
  private table = Buffer.alloc(256 * 1024);
  private readonly fileType = this.findFileType();

  /** `onQuery` is told of each query before it is made, and with 0 when it has returned. */
  holdings(
    isWanted: (pid: number, key: number) => boolean,
    onQuery: (key: number) => void,
  ): Holding[] {
    const byProcess = new Map<number, number[]>();
    this.forEach((pid, handle, access, type) => {
      if (type !== this.fileType || !(access & CHANGING_ACCESS)) return;
      if (!isWanted(pid, handleKey(pid, handle))) return;
      const handles = byProcess.get(pid) ?? [];
      handles.push(handle);
      byProcess.set(pid, handles);
    });

    const found: Holding[] = [];
    for (const [pid, handles] of byProcess) {
      const read = (owner: number): void => {
        for (const handle of handles) {
          onQuery(handleKey(pid, handle));
          const path = pathOf(owner, handle);
          onQuery(0);
          if (path) found.push([pid, path]);
        }
      };
      readProcess(pid, read, PROCESS_DUP_HANDLE);
    }
    return found;
  }

  /** The numbers of the types differ between versions of Windows. */
  private findFileType(): number | undefined {
    const own = openHandle(toRaw(process.execPath), FILE_READ_ATTRIBUTES, SHARE_ALL, 0);
    let fileType: number | undefined;
    this.forEach((pid, handle, _access, type) => {
      if (pid === process.pid && handle === own) fileType = type;
    });
    closeHandle(own);
    return fileType;
  }

  private forEach(visit: (pid: number, handle: number, access: number, type: number) => void): void {
    const query = (): number =>
      querySystem(SYSTEM_EXTENDED_HANDLE_INFORMATION, this.table, this.table.length, null);
    let status = query();
    while (status === STATUS_INFO_LENGTH_MISMATCH && this.table.length < MAX_TABLE_BYTES) {
      this.table = Buffer.alloc(this.table.length * 2);
      status = query();
    }
    if (status !== 0) return;
    const { table } = this;
    const end = FIRST_ENTRY_AT + table.readUInt32LE(0) * ENTRY.bytes;
    for (let at = FIRST_ENTRY_AT; at < end; at += ENTRY.bytes) {
      visit(
        table.readUInt32LE(at + ENTRY.pid),
        table.readUInt32LE(at + ENTRY.handle),
        table.readUInt32LE(at + ENTRY.access),
        table.readUInt16LE(at + ENTRY.type),
      );
    }
  }
}

/** The copy keeps the file open even if its owner closes it, so it is held for these two calls alone. */
function pathOf(owner: number, handle: number): string | undefined {
  const copy = duplicate(owner, handle);
  if (copy === undefined) return undefined;
  const path = getFileType(copy) === FILE_TYPE_DISK ? pathOfHandle(copy) : undefined;
  closeHandle(copy);
  return path && toText(path);
}
