/**
 * Shared memory and two events, between the agent and the process that lists handles. The agent
 * needs its answers within a call, which Node's own channels cannot give. None has a name, so no
 * other program can open it or take its place.
 */
import { createEvent, isSignalled, setEvent } from '../../events';
import {
  closeHandle,
  copyFromAddress,
  kernel32,
  systemFunction,
  type PlainCall,
} from '../../native';
import { duplicate, windowsError } from '../calls';

/** A process id, and a file that it may write to or delete. */
export type Holding = [pid: number, path: string];

export interface Question {
  /** Without it, every process. */
  pid?: number;
  /** It is to go on looking for so long, and to add what it saw to its next answer that has this. */
  keepLookingMs?: number;
  /** Handles on which a query has hung, each as `handleKey` gives it. */
  skipped: number[];
}

const MEMORY_BYTES = 4 * 1024 * 1024;
/** The memory starts with the handle that is being queried, and the length of the message. */
const [QUERY_AT, LENGTH_AT, MESSAGE_AT] = [0, 8, 16];
const PAGE_READWRITE = 4;
const FILE_MAP_WRITE = 2;

const createMemory = kernel32(
  'intptr_t CreateFileMappingW(intptr_t, void *, uint32_t, uint32_t, uint32_t, void *)',
);
const mapMemory = kernel32(
  'intptr_t MapViewOfFile(intptr_t, uint32_t, uint32_t, uint32_t, size_t)',
);
const unmapMemory = kernel32('int UnmapViewOfFile(intptr_t)');
const copyToAddress = systemFunction<PlainCall>(
  'ntdll.dll',
  'void RtlMoveMemory(intptr_t, void *, size_t)',
);

export function handleKey(pid: number, handle: number): number {
  return pid * 2 ** 26 + handle;
}

export class Channel {
  private readonly address: number;

  private constructor(
    private readonly memory: number,
    private readonly sent: number,
    private readonly received: number,
  ) {
    this.address = mapMemory(memory, FILE_MAP_WRITE, 0, 0, 0);
    if (!this.address) throw windowsError();
  }

  static create(): Channel {
    const event = (): number => createEvent(null, 0, 0, null);
    const memory = createMemory(-1, null, PAGE_READWRITE, 0, MEMORY_BYTES, null);
    return new Channel(memory, event(), event());
  }

  /** The other end of a channel of the process `owner`, from its `words`. */
  static join(owner: number, words: string[]): Channel {
    const [memory = 0, received = 0, sent = 0] = words.map((word) =>
      duplicate(owner, Number(word)),
    );
    return new Channel(memory, sent, received);
  }

  get words(): string[] {
    return [this.memory, this.sent, this.received].map(String);
  }

  /** The `handleKey` of the query that is under way, or 0. */
  get query(): number {
    return this.read(QUERY_AT, 8).readDoubleLE();
  }

  set query(key: number) {
    this.write(QUERY_AT, Buffer.from(Float64Array.of(key).buffer));
  }

  /** A list that does not fit loses its end. */
  send(message: Question | Holding[]): void {
    const bytes = Buffer.from(JSON.stringify(message));
    if (bytes.length > MEMORY_BYTES - MESSAGE_AT && Array.isArray(message))
      return this.send(message.slice(0, message.length / 2));
    this.write(LENGTH_AT, Buffer.from(Uint32Array.of(bytes.length).buffer));
    this.write(MESSAGE_AT, bytes);
    setEvent(this.sent);
  }

  receive<Message extends Question | Holding[]>(timeoutMs: number): Message | undefined {
    if (!isSignalled(this.received, timeoutMs)) return undefined;
    const length = this.read(LENGTH_AT, 4).readUInt32LE();
    return JSON.parse(this.read(MESSAGE_AT, length).toString()) as Message;
  }

  close(): void {
    unmapMemory(this.address);
    for (const handle of [this.memory, this.sent, this.received]) closeHandle(handle);
  }

  private read(at: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    copyFromAddress(bytes, this.address + at, length);
    return bytes;
  }

  private write(at: number, bytes: Buffer): void {
    copyToAddress(this.address + at, bytes, bytes.length);
  }
}
