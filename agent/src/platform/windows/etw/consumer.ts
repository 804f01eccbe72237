import { Failure } from '../../../failure';
import { copyFromAddress, koffi, lastError, systemFunction, systemLibrary } from '../native';
import { toEpochMs } from '../processes/process-handle';
import type { TraceEvent } from './decoder';
import { TRACE_LIBRARY } from './trace-library';

/** Of EVENT_TRACE_LOGFILEW. */
const LOGFILE = { bytes: 448, name: 8, mode: 28, callback: 424 };
/** Of EVENT_RECORD. */
const RECORD = {
  bytes: 112,
  pid: 12,
  at: 16,
  provider: 24,
  id: 40,
  version: 42,
  size: 86,
  data: 96,
};
/** PROCESS_TRACE_MODE_REAL_TIME and PROCESS_TRACE_MODE_EVENT_RECORD. */
const MODE = 0x100 | 0x10000000;

const openTrace = systemFunction<(logfile: Buffer) => number | bigint>(
  TRACE_LIBRARY,
  'int64_t OpenTraceW(void *)',
);

/** Delivers a session's events. Resolves to Windows' error number once the session has stopped. */
export function consume(session: string, onEvent: (event: TraceEvent) => void): Promise<number> {
  const [record, data] = [Buffer.alloc(RECORD.bytes), Buffer.alloc(65_536)];
  const onRecord = (address: number | bigint): void => {
    copyFromAddress(record, address, record.length);
    const size = record.readUInt16LE(RECORD.size);
    copyFromAddress(data, record.readBigUInt64LE(RECORD.data), size);
    onEvent({
      provider: record.subarray(RECORD.provider, RECORD.provider + 16),
      id: record.readUInt16LE(RECORD.id),
      version: record.readUInt8(RECORD.version),
      pid: record.readUInt32LE(RECORD.pid),
      at: toEpochMs(record.readBigUInt64LE(RECORD.at)),
      data: data.subarray(0, size),
    });
  };
  const callback = koffi.register(onRecord, koffi.pointer(koffi.proto('void', ['uintptr_t'])));

  // The name lies behind the structure, so that it lives as long.
  const logfile = Buffer.alloc(LOGFILE.bytes + 2 * session.length + 2);
  logfile.write(session, LOGFILE.bytes, 'utf16le');
  logfile.writeBigUInt64LE(koffi.address(logfile) + BigInt(LOGFILE.bytes), LOGFILE.name);
  logfile.writeUInt32LE(MODE, LOGFILE.mode);
  logfile.writeBigUInt64LE(koffi.address(callback), LOGFILE.callback);
  const trace = BigInt(openTrace(logfile));
  if (trace === -1n) throw new Failure(`OpenTrace failed with error ${lastError()}`);

  const processTrace = systemLibrary(TRACE_LIBRARY).func(
    'uint32_t ProcessTrace(int64_t *, uint32_t, void *, void *)',
  );
  return new Promise((resolve, reject) => {
    processTrace.async([trace], 1, null, null, (error: Error | null, code: number) =>
      error ? reject(error) : resolve(code),
    );
  });
}
