/** Who signed a program, if Windows trusts the signature and the file is as it was signed. */
import { toNamespacedPath } from 'node:path';
import { closeHandle, INVALID_HANDLE, koffi, systemFunction } from '../native';

/** WINTRUST_ACTION_GENERIC_VERIFY_V2, which checks Authenticode. */
const VERIFY_ACTION = Buffer.from('6bc5aa0044cdd0118cc200c04fc295ee', 'hex');
const CHOICE = { file: 1, catalog: 2 };
const STATE_ACTION = { verify: 1, close: 2 };
const NO_DIALOG = 2;
/** WTD_REVOCATION_CHECK_NONE and WTD_CACHE_ONLY_URL_RETRIEVAL: nothing is fetched. */
const OFFLINE = 0x10 | 0x1000;
/** Of WINTRUST_DATA. */
const DATA = { size: 88, dialog: 24, choice: 32, subject: 40, action: 48, state: 56, flags: 72 };
const SIMPLE_DISPLAY_NAME = 4;
const CATALOG_INFO_BYTES = 524;
const [GENERIC_READ, SHARE_ALL, OPEN_EXISTING] = [0x80000000, 7, 3];

type Pointer = bigint | null;

/** Keeps from the garbage collector what Windows knows only by its address. */
const inUse: unknown[] = [];

const createFile = systemFunction<(path: string, ...rest: (number | null)[]) => number>(
  'kernel32.dll',
  'intptr_t CreateFileW(const char16_t *, uint32_t, uint32_t, void *, uint32_t, uint32_t, void *)',
);
const verifyTrust = systemFunction<(window: 0, action: Buffer, data: Buffer) => number>(
  'wintrust.dll',
  'int32_t WinVerifyTrust(intptr_t, void *, void *)',
);
const providerDataOf = systemFunction<(state: bigint) => Pointer>(
  'wintrust.dll',
  'void *WTHelperProvDataFromStateData(uintptr_t)',
);
const signerIn = systemFunction<(data: bigint, ...first: [0, 0, 0]) => Pointer>(
  'wintrust.dll',
  'void *WTHelperGetProvSignerFromChain(void *, uint32_t, int, uint32_t)',
);
const certificateIn = systemFunction<(signer: bigint, index: 0) => Pointer>(
  'wintrust.dll',
  'void *WTHelperGetProvCertFromChain(void *, uint32_t)',
);
const getCertificateName = systemFunction<
  (certificate: unknown, type: number, flags: 0, detail: null, name: Buffer, room: number) => number
>(
  'crypt32.dll',
  'uint32_t CertGetNameStringW(void *, uint32_t, uint32_t, void *, void *, uint32_t)',
);
const acquireAdmin = systemFunction<
  (admin: Buffer, subsystem: null, algorithm: string, policy: null, flags: 0) => number
>(
  'wintrust.dll',
  'int CryptCATAdminAcquireContext2(void *, void *, const char16_t *, void *, uint32_t)',
);
const acquireSha1Admin = systemFunction<(admin: Buffer, subsystem: null, flags: 0) => number>(
  'wintrust.dll',
  'int CryptCATAdminAcquireContext(void *, void *, uint32_t)',
);
const hashFile = systemFunction<
  (admin: bigint, file: number, size: Uint32Array, hash: Buffer, flags: 0) => number
>(
  'wintrust.dll',
  'int CryptCATAdminCalcHashFromFileHandle2(uintptr_t, intptr_t, void *, void *, uint32_t)',
);
const hashFileSha1 = systemFunction<
  (file: number, size: Uint32Array, hash: Buffer, flags: 0) => number
>('wintrust.dll', 'int CryptCATAdminCalcHashFromFileHandle(intptr_t, void *, void *, uint32_t)');
const findCatalog = systemFunction<
  (admin: bigint, hash: Buffer, size: number, flags: 0, previous: null) => Pointer
>(
  'wintrust.dll',
  'void *CryptCATAdminEnumCatalogFromHash(uintptr_t, void *, uint32_t, uint32_t, void *)',
);
const getCatalogInfo = systemFunction<(catalog: bigint, info: Buffer, flags: 0) => number>(
  'wintrust.dll',
  'int CryptCATCatalogInfoFromContext(void *, void *, uint32_t)',
);
const releaseCatalog = systemFunction<(admin: bigint, catalog: bigint, flags: 0) => number>(
  'wintrust.dll',
  'int CryptCATAdminReleaseCatalogContext(uintptr_t, void *, uint32_t)',
);
const releaseAdmin = systemFunction<(admin: bigint, flags: 0) => number>(
  'wintrust.dll',
  'int CryptCATAdminReleaseContext(uintptr_t, uint32_t)',
);

/** Most of Windows' own programs carry no signature. A signed catalog lists their hashes. */
export function verifiedSigner(path: string): string | undefined {
  // Left to open it by itself, Windows would keep others from writing or deleting it meanwhile.
  const wholePath = toNamespacedPath(path);
  const file = createFile(wholePath, GENERIC_READ, SHARE_ALL, null, OPEN_EXISTING, 0, null);
  if (file === INVALID_HANDLE) return undefined;
  try {
    return (
      verify(CHOICE.file, [wide(path), file, 0]) ??
      catalogSigner(path, file, 'SHA256') ??
      catalogSigner(path, file, 'SHA1')
    );
  } finally {
    closeHandle(file);
  }
}

function catalogSigner(
  path: string,
  file: number,
  algorithm: 'SHA256' | 'SHA1',
): string | undefined {
  const isSha1 = algorithm === 'SHA1';
  const acquired = Buffer.alloc(8);
  const isAcquired = isSha1
    ? acquireSha1Admin(acquired, null, 0)
    : acquireAdmin(acquired, null, algorithm, null, 0);
  if (!isAcquired) return undefined;
  const admin = acquired.readBigUInt64LE();
  let catalog: Pointer = null;
  try {
    const hash = Buffer.alloc(isSha1 ? 20 : 32);
    const size = Uint32Array.of(hash.length);
    if (!(isSha1 ? hashFileSha1(file, size, hash, 0) : hashFile(admin, file, size, hash, 0)))
      return undefined;
    catalog = findCatalog(admin, hash, hash.length, 0, null);
    const info = Buffer.alloc(CATALOG_INFO_BYTES);
    info.writeUInt32LE(info.length);
    if (!catalog || !getCatalogInfo(catalog, info, 0)) return undefined;
    const [catalogPath, tag] = [info.subarray(4), wide(hash.toString('hex').toUpperCase())];
    return verify(CHOICE.catalog, [
      catalogPath,
      tag,
      wide(path),
      file,
      hash,
      hash.length,
      0,
      admin,
    ]);
  } finally {
    if (catalog) releaseCatalog(admin, catalog, 0);
    releaseAdmin(admin, 0);
  }
}

function wide(text: string): Buffer {
  return Buffer.from(`${text}\0`, 'utf16le');
}

/** `fields` are those of WINTRUST_FILE_INFO or WINTRUST_CATALOG_INFO after its first 8 bytes. */
function verify(choice: number, fields: (Buffer | number | bigint)[]): string | undefined {
  const subject = Buffer.alloc(8 + 8 * fields.length);
  subject.writeUInt32LE(subject.length);
  for (const [n, field] of fields.entries()) {
    const value = Buffer.isBuffer(field) ? koffi.address(field) : BigInt(field);
    subject.writeBigUInt64LE(value, 8 + 8 * n);
  }
  const data = Buffer.alloc(DATA.size);
  data.writeUInt32LE(DATA.size);
  data.writeUInt32LE(NO_DIALOG, DATA.dialog);
  data.writeUInt32LE(choice, DATA.choice);
  data.writeBigUInt64LE(koffi.address(subject), DATA.subject);
  data.writeUInt32LE(OFFLINE, DATA.flags);
  const act = (action: number): number => {
    data.writeUInt32LE(action, DATA.action);
    return verifyTrust(0, VERIFY_ACTION, data);
  };

  inUse.push(subject, fields);
  try {
    return act(STATE_ACTION.verify) === 0 ? nameIn(data.readBigUInt64LE(DATA.state)) : undefined;
  } finally {
    act(STATE_ACTION.close);
    inUse.length = 0;
  }
}

function nameIn(state: bigint): string | undefined {
  const data = providerDataOf(state);
  const signer = data && signerIn(data, 0, 0, 0);
  const entry = signer && certificateIn(signer, 0);
  if (!entry) return undefined;
  const name = Buffer.alloc(1024);
  const certificate: unknown = koffi.decode(entry, 8, 'void *');
  const length = getCertificateName(
    certificate,
    SIMPLE_DISPLAY_NAME,
    0,
    null,
    name,
    name.length / 2,
  );
  return name.toString('utf16le', 0, (length - 1) * 2) || undefined;
}
