import { systemFunction } from '../native';

const REFRESH_MS = 5000;
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** A share, after the names of the redirector and of the drive that it may be mapped to. */
const SHARE = /^\\Device\\Mup(?:\\;[^\\]*)*(?=\\)/i;
const DEVICE = /^\\Device\\[^\\]+/i;

const queryDosDevice = systemFunction<(drive: string, target: Buffer, room: number) => number>(
  'kernel32.dll',
  'uint32_t QueryDosDeviceW(const char16_t *, void *, uint32_t)',
);
const getLongPathName = systemFunction<(path: string, long: Buffer, room: number) => number>(
  'kernel32.dll',
  'uint32_t GetLongPathNameW(const char16_t *, void *, uint32_t)',
);

/** Turns the kernel's paths, such as `\Device\HarddiskVolume3\Users`, into those that programs use. */
export class DevicePaths {
  private drives = new Map<string, string>();
  private readAt = -Infinity;
  private readonly answer = Buffer.alloc(65_536);

  /** Undefined for a pipe, or a volume without a letter. */
  toPath(given: string): string | undefined {
    const kernelPath = given.replace(/::\$DATA$/i, '');
    if (SHARE.test(kernelPath)) return kernelPath.replace(SHARE, '\\');
    if (performance.now() - this.readAt > REFRESH_MS) this.readDrives();
    const [device = ''] = DEVICE.exec(kernelPath) ?? [];
    const drive = this.drives.get(device.toLowerCase());
    return drive && this.withLongNames(drive + kernelPath.slice(device.length));
  }

  private readDrives(): void {
    this.readAt = performance.now();
    this.drives = new Map();
    for (const letter of LETTERS) {
      const length = queryDosDevice(`${letter}:`, this.answer, this.answer.length / 2);
      const [device] = this.answer.toString('utf16le', 0, length * 2).split('\0', 1);
      if (device) this.drives.set(device.toLowerCase(), `${letter}:`);
    }
  }

  /** Events have a path as it was opened, which may be by short names such as `DOCUME~1`. */
  private withLongNames(path: string): string {
    const [short] = /^.*~\d[^\\]*/.exec(path) ?? [];
    if (!short) return path;
    const room = this.answer.length / 2;
    const length = getLongPathName(short, this.answer, room);
    if (length === 0 || length >= room) return path;
    return this.answer.toString('utf16le', 0, length * 2) + path.slice(short.length);
  }
}
