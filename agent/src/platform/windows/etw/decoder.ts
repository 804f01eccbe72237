/** Reads the events of Microsoft-Windows-Kernel-File, as its manifest lays them out on 64-bit Windows. */
import type { FileAction } from './messages';

export interface TraceEvent {
  provider: Buffer;
  id: number;
  version: number;
  pid: number;
  /** Epoch milliseconds. */
  at: number;
  /** Valid only until the next event. */
  data: Buffer;
}

const EVENTS = { named: 10, unnamed: 11, open: 12, write: 16, delete: 26, rename: 27, create: 30 };
/** Windows 10 and later write this version of all but the events of names. */
const KNOWN_VERSION = 1;
const NAME = { key: 0, path: 8 };
const OPEN = { object: 8, options: 20, path: 32 };
const WRITE = { object: 16, key: 24, flags: 40 };
const PATH_CHANGE = { object: 8, key: 16, path: 40 };

/** FILE_SUPERSEDE, FILE_OVERWRITE and FILE_OVERWRITE_IF, in the top byte of the options. */
const EMPTYING_DISPOSITIONS = [0, 4, 5];
const DELETE_ON_CLOSE = 0x1000;
/** Cached data is written out later, in whichever process happens to cause that. */
const PAGING_IO = 0x2;
const MAX_PATHS = 50_000;

/** Two generations, as no event says that a file was closed, and a file in use is asked for again. */
class RecentPaths {
  private current = new Map<bigint, string>();
  private previous = new Map<bigint, string>();

  set(address: bigint, path: string): void {
    if (this.current.size >= MAX_PATHS)
      [this.previous, this.current] = [this.current, new Map<bigint, string>()];
    this.current.set(address, path);
  }

  get(address: bigint): string | undefined {
    const path = this.current.get(address) ?? this.previous.get(address);
    if (path !== undefined) this.set(address, path);
    return path;
  }

  delete(address: bigint): void {
    this.current.delete(address);
    this.previous.delete(address);
  }
}

/** A write has no path, so it is joined to the open of its file object, or to the name of its file. */
export class FileEventDecoder {
  private readonly byObject = new RecentPaths();
  private readonly byKey = new RecentPaths();

  /** Paths begin with a device. Throws a `RangeError` for an event that is too short. */
  decode({ id, version, data }: TraceEvent): [FileAction, string][] {
    if (id === EVENTS.named)
      this.byKey.set(data.readBigUInt64LE(NAME.key), textAt(data, NAME.path));
    if (id === EVENTS.unnamed) this.byKey.delete(data.readBigUInt64LE(NAME.key));
    if (version !== KNOWN_VERSION) return [];
    switch (id) {
      case EVENTS.open:
        return this.opened(data);
      case EVENTS.create:
        return [['add', textAt(data, OPEN.path)]];
      case EVENTS.write:
        return this.written(data);
      case EVENTS.delete:
        return [['remove', textAt(data, PATH_CHANGE.path)]];
      case EVENTS.rename:
        return this.renamed(data);
      default:
        return [];
    }
  }

  private opened(data: Buffer): [FileAction, string][] {
    const [options, path] = [data.readUInt32LE(OPEN.options), textAt(data, OPEN.path)];
    this.byObject.set(data.readBigUInt64LE(OPEN.object), path);
    if (options & DELETE_ON_CLOSE) return [['remove', path]];
    return EMPTYING_DISPOSITIONS.includes(options >>> 24) ? [['write', path]] : [];
  }

  private written(data: Buffer): [FileAction, string][] {
    const path = data.readUInt32LE(WRITE.flags) & PAGING_IO ? undefined : this.pathOf(data, WRITE);
    return path ? [['write', path]] : [];
  }

  private renamed(data: Buffer): [FileAction, string][] {
    const [from, to] = [this.pathOf(data, PATH_CHANGE), textAt(data, PATH_CHANGE.path)];
    this.byObject.set(data.readBigUInt64LE(PATH_CHANGE.object), to);
    const added: [FileAction, string] = ['add', to];
    return from ? [['remove', from], added] : [added];
  }

  private pathOf(
    data: Buffer,
    { object, key }: { object: number; key: number },
  ): string | undefined {
    return (
      this.byObject.get(data.readBigUInt64LE(object)) ?? this.byKey.get(data.readBigUInt64LE(key))
    );
  }
}

export function textAt(data: Buffer, offset: number): string {
  const text = data.toString('utf16le', offset);
  const end = text.indexOf('\0');
  return end < 0 ? text : text.slice(0, end);
}
