import { closeHandle, systemFunction, wideText } from '../native';
import { readProcess } from './process-handle';

const TOKEN_QUERY = 0x8;
const TOKEN_USER = 1;
/** The identifier follows the structure that points to it. */
const SID_OFFSET = 16;
const MAX_NAME_LENGTH = 512;

const openToken = systemFunction<(process: number, access: number, token: Buffer) => number>(
  'advapi32.dll',
  'int OpenProcessToken(intptr_t, uint32_t, void *)',
);
const getTokenInformation = systemFunction<
  (token: number, kind: number, answer: Buffer, size: number, written: Buffer) => number
>('advapi32.dll', 'int GetTokenInformation(intptr_t, int, void *, uint32_t, void *)');
const lookupAccount = systemFunction<(system: null, ...rest: ArrayBufferView[]) => number>(
  'advapi32.dll',
  'int LookupAccountSidW(void *, void *, void *, void *, void *, void *, void *)',
);

/** A lookup may have to ask a domain controller, so each account is looked up once. */
const names = new Map<string, string>();

/** As `DOMAIN\name`, or the account's identifier if it has no name here. */
export function userOf(pid: number): string | undefined {
  const sid = readProcess(pid, sidOf);
  if (!sid) return undefined;
  const text = sidToText(sid);
  if (!names.has(text)) names.set(text, accountName(sid) ?? text);
  return names.get(text);
}

export function sidOf(process: number): Buffer | undefined {
  const opened = Buffer.alloc(8);
  if (!openToken(process, TOKEN_QUERY, opened)) return undefined;
  const [token, answer] = [opened.readUInt32LE(), Buffer.alloc(128)];
  const isRead = getTokenInformation(token, TOKEN_USER, answer, answer.length, Buffer.alloc(4));
  closeHandle(token);
  return isRead ? answer.subarray(SID_OFFSET) : undefined;
}

export function sidToText(sid: Buffer): string {
  const parts = Array.from({ length: sid.readUInt8(1) }, (_, n) => sid.readUInt32LE(8 + 4 * n));
  return ['S', sid.readUInt8(0), sid.readUIntBE(2, 6), ...parts].join('-');
}

function accountName(sid: Buffer): string | undefined {
  const [name, domain] = [Buffer.alloc(MAX_NAME_LENGTH * 2), Buffer.alloc(MAX_NAME_LENGTH * 2)];
  const room = (): Uint32Array => Uint32Array.of(MAX_NAME_LENGTH);
  if (!lookupAccount(null, sid, name, room(), domain, room(), Buffer.alloc(4))) return undefined;
  return [domain, name].map(wideText).filter(Boolean).join('\\');
}
