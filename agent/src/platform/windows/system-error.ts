import { Failure } from '../../failure';
import { lastError, systemFunction } from './native';

const FROM_SYSTEM_WITHOUT_INSERTS = 0x1200;
const MAX_LENGTH = 512;

const formatMessage = systemFunction<
  (
    flags: number,
    source: null,
    id: number,
    language: 0,
    text: Buffer,
    size: number,
    inserts: null,
  ) => number
>(
  'kernel32.dll',
  'uint32_t FormatMessageW(uint32_t, void *, uint32_t, uint32_t, void *, uint32_t, void *)',
);

/** `failed`, a colon, and Windows' own words for the error. */
export function systemFailure(failed: string, code = lastError()): Failure {
  const text = Buffer.alloc(MAX_LENGTH * 2);
  const length = formatMessage(FROM_SYSTEM_WITHOUT_INSERTS, null, code, 0, text, MAX_LENGTH, null);
  const words = text.toString('utf16le', 0, length * 2).replace(/[.\s]+$/, '');
  return new Failure(`${failed}: ${words || 'Windows refused'} (error ${code}).`);
}
