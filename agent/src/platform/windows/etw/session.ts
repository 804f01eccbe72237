/** A real-time session of ETW. It lives in the kernel, and outlasts its process unless it is stopped. */
import { koffi, systemFunction } from '../native';
import { KERNEL_FILE, KERNEL_PROCESS, MARKS } from './providers';
import { check, TRACE_LIBRARY } from './trace-library';

const PREFIX = 'Redoubt-';
/** Of EVENT_TRACE_PROPERTIES. */
const FIELDS = {
  clock: 40,
  flags: 44,
  bufferKb: 48,
  minBuffers: 52,
  maxBuffers: 56,
  mode: 64,
  flushSeconds: 68,
  eventsLost: 88,
  buffersLost: 100,
  fileNameOffset: 112,
  nameOffset: 116,
};
const PROPERTIES_BYTES = 120;
const NAME_BYTES = 2048;
const MAX_SESSIONS = 64;

/** The clock of processes' start times. */
const SYSTEM_TIME = 2;
const TRACED_GUID = 0x20000;
const REAL_TIME_MODE = 0x100;
const CONTROL = { stop: 1, flush: 3 };
const ENABLE = 1;
const LEVEL_INFORMATION = 4;

const startTrace = systemFunction<(session: Buffer, name: string, properties: Buffer) => number>(
  TRACE_LIBRARY,
  'uint32_t StartTraceW(void *, const char16_t *, void *)',
);
const enableTrace = systemFunction<
  (session: bigint, provider: Buffer, ...rest: [number, number, number, 0, 0, null]) => number
>(
  TRACE_LIBRARY,
  'uint32_t EnableTraceEx2(uint64_t, void *, uint32_t, uint8_t, uint64_t, uint64_t, uint32_t, void *)',
);
const controlTrace = systemFunction<
  (session: 0, name: string, properties: Buffer, control: number) => number
>(TRACE_LIBRARY, 'uint32_t ControlTraceW(uint64_t, const char16_t *, void *, uint32_t)');
const queryAllTraces = systemFunction<
  (properties: BigUint64Array, room: number, count: Uint32Array) => number
>(TRACE_LIBRARY, 'uint32_t QueryAllTracesW(void *, uint32_t, void *)');

/** Named after the process that reads it, so that one that was left behind can be told. */
export function sessionOf(pid: number): string {
  return `${PREFIX}${pid}`;
}

export function startSession(name: string): void {
  const [session, properties] = [Buffer.alloc(8), emptyProperties()];
  const settings: [offset: number, value: number][] = [
    [FIELDS.clock, SYSTEM_TIME],
    [FIELDS.flags, TRACED_GUID],
    // Up to 32 MB, as the default buffers lose bursts.
    [FIELDS.bufferKb, 128],
    [FIELDS.minBuffers, 16],
    [FIELDS.maxBuffers, 256],
    [FIELDS.mode, REAL_TIME_MODE],
    [FIELDS.flushSeconds, 1],
    [FIELDS.fileNameOffset, 0],
  ];
  for (const [offset, value] of settings) properties.writeUInt32LE(value, offset);
  check('StartTrace', startTrace(session, name, properties));
  for (const { id, keywords } of [KERNEL_FILE, KERNEL_PROCESS, MARKS]) {
    const handle = session.readBigUInt64LE();
    check(
      'EnableTraceEx2',
      enableTrace(handle, id, ENABLE, LEVEL_INFORMATION, keywords, 0, 0, null),
    );
  }
}

/** Has Windows deliver its buffers now, and says whether it has ever dropped any events. */
export function flushSession(name: string): { hasLostEvents: boolean } {
  const properties = emptyProperties();
  check('ControlTrace', controlTrace(0, name, properties, CONTROL.flush));
  const losses = [FIELDS.eventsLost, FIELDS.buffersLost];
  return { hasLostEvents: losses.some((offset) => properties.readUInt32LE(offset) > 0) };
}

/** Does nothing if there is none. */
export function stopSession(name: string): void {
  controlTrace(0, name, emptyProperties(), CONTROL.stop);
}

/** The processes that the agents' sessions on this host are named after. */
export function sessionOwners(): number[] {
  const all = Array.from({ length: MAX_SESSIONS }, emptyProperties);
  const count = new Uint32Array(1);
  const addresses = BigUint64Array.from(all, (properties) => koffi.address(properties));
  // With more sessions than room it fails, and still fills the room.
  queryAllTraces(addresses, MAX_SESSIONS, count);
  return all.slice(0, count[0]).flatMap((properties) => {
    const name = properties.toString('utf16le', PROPERTIES_BYTES, PROPERTIES_BYTES + NAME_BYTES);
    const [, pid] = new RegExp(`^${PREFIX}(\\d+)\0`).exec(name) ?? [];
    return pid ? Number(pid) : [];
  });
}

function emptyProperties(): Buffer {
  const properties = Buffer.alloc(PROPERTIES_BYTES + 2 * NAME_BYTES);
  properties.writeUInt32LE(properties.length);
  properties.writeUInt32LE(PROPERTIES_BYTES, FIELDS.nameOffset);
  properties.writeUInt32LE(PROPERTIES_BYTES + NAME_BYTES, FIELDS.fileNameOffset);
  return properties;
}
