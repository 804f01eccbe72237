/** Who this process is, and who may use what it makes. Descriptors are written in SDDL. */
import { toNamespacedPath } from 'node:path';
import { closeHandle, koffi, lastError, systemFunction } from './native';
import { systemFailure } from './system-error';

export const ADMINISTRATORS = 'S-1-5-32-544';
export const LOCAL_SYSTEM = 'S-1-5-18';

const SDDL_REVISION = 1;
const FILE_OBJECT = 1;
const OWNER_INFORMATION = 0x1;
const PROTECTED_DACL_INFORMATION = 0x80000004;
const THIS_PROCESS = -1;
const TOKEN_QUERY = 0x8;
const TOKEN_USER = 1;
const ERROR_ALREADY_EXISTS = 183;

type Pointer = bigint | null;
type Out = [Pointer];

const localFree = systemFunction<(memory: Pointer) => unknown>(
  'kernel32.dll',
  'void *LocalFree(void *)',
);
const parseSid = systemFunction<(text: string, sid: Out) => number>(
  'advapi32.dll',
  'int ConvertStringSidToSidW(str16, _Out_ void **)',
);
const formatSid = systemFunction<(sid: Pointer, text: Out) => number>(
  'advapi32.dll',
  'int ConvertSidToStringSidW(void *, _Out_ void **)',
);
const checkMembership = systemFunction<(token: 0, sid: Pointer, isMember: [number]) => number>(
  'advapi32.dll',
  'int CheckTokenMembership(intptr_t, void *, _Out_ int *)',
);
const openToken = systemFunction<(process: number, access: number, token: [number]) => number>(
  'advapi32.dll',
  'int OpenProcessToken(intptr_t, uint32_t, _Out_ intptr_t *)',
);
const readToken = systemFunction<
  (token: number, kind: number, into: Buffer, size: number, needed: [number]) => number
>('advapi32.dll', 'int GetTokenInformation(intptr_t, int, void *, uint32_t, _Out_ uint32_t *)');
const parseDescriptor = systemFunction<
  (text: string, revision: number, descriptor: Out, size: null) => number
>(
  'advapi32.dll',
  'int ConvertStringSecurityDescriptorToSecurityDescriptorW(str16, uint32_t, _Out_ void **, void *)',
);
const getSecurity = systemFunction<
  (
    path: string,
    type: number,
    wanted: number,
    owner: Out,
    group: null,
    dacl: null,
    sacl: null,
    descriptor: Out,
  ) => number
>(
  'advapi32.dll',
  'uint32_t GetNamedSecurityInfoW(str16, int, uint32_t, _Out_ void **, void *, void *, void *, _Out_ void **)',
);
const setSecurity = systemFunction<(path: string, given: number, descriptor: bigint) => number>(
  'advapi32.dll',
  'int SetFileSecurityW(str16, uint32_t, void *)',
);
const createDirectory = systemFunction<(path: string, attributes: Buffer) => number>(
  'kernel32.dll',
  'int CreateDirectoryW(str16, void *)',
);

/** True for the service, and false for an administrator's program that is not elevated. */
export function isAdministrator(): boolean {
  const sid: Out = [null];
  const isMember: [number] = [0];
  if (parseSid(ADMINISTRATORS, sid)) checkMembership(0, sid[0], isMember);
  localFree(sid[0]);
  return isMember[0] !== 0;
}

function textOf(sid: Pointer): string {
  const text: Out = [null];
  if (!formatSid(sid, text)) throw systemFailure('Cannot read the id of a user');
  const value = koffi.decode(text[0], 'char16_t', -1) as string;
  localFree(text[0]);
  return value;
}

export function ownUser(): string {
  const token: [number] = [0];
  // A TOKEN_USER, which starts with a pointer to the id that follows it.
  const user = Buffer.alloc(256);
  try {
    if (
      !openToken(THIS_PROCESS, TOKEN_QUERY, token) ||
      !readToken(token[0], TOKEN_USER, user, user.length, [0])
    )
      throw systemFailure('Cannot tell which user this is');
    return textOf(user.readBigUInt64LE(0));
  } finally {
    closeHandle(token[0]);
  }
}

export function ownerOf(path: string): string {
  const [owner, descriptor]: [Out, Out] = [[null], [null]];
  const code = getSecurity(
    path,
    FILE_OBJECT,
    OWNER_INFORMATION,
    owner,
    null,
    null,
    null,
    descriptor,
  );
  if (code !== 0) throw systemFailure(`Cannot tell who owns ${path}`, code);
  try {
    return textOf(owner[0]);
  } finally {
    localFree(descriptor[0]);
  }
}

/** Full access for the system and administrators, and for this user only if it is neither. */
function privateDescriptor(rights: string): string {
  const isAdmin = isAdministrator();
  const users = [LOCAL_SYSTEM, ADMINISTRATORS, ...(isAdmin ? [] : [ownUser()])];
  // An owner can always change the list, so no single administrator's account is the owner.
  const owner = isAdmin ? `O:${ADMINISTRATORS}` : '';
  return `${owner}D:P${users.map((user) => `(A;${rights};;;${user})`).join('')}`;
}

const FOLDER_RIGHTS = 'OICI;FA';
export const OBJECT_RIGHTS = ';GA';

function withDescriptor<Result>(rights: string, use: (descriptor: bigint) => Result): Result {
  const descriptor: Out = [null];
  if (
    !parseDescriptor(privateDescriptor(rights), SDDL_REVISION, descriptor, null) ||
    !descriptor[0]
  )
    throw systemFailure('Cannot make an access list');
  try {
    return use(descriptor[0]);
  } finally {
    localFree(descriptor[0]);
  }
}

/** Calls `create` with SECURITY_ATTRIBUTES that make the new object private from its first moment. */
export function withPrivateAccess<Result>(
  rights: string,
  create: (attributes: Buffer) => Result,
): Result {
  return withDescriptor(rights, (descriptor) => {
    const attributes = Buffer.alloc(24);
    attributes.writeUInt32LE(attributes.length, 0);
    attributes.writeBigUInt64LE(descriptor, 8);
    return create(attributes);
  });
}

/** Says whether it made the folder, and did not find it there. */
export function createPrivateFolder(path: string): boolean {
  const code = withPrivateAccess(FOLDER_RIGHTS, (attributes) =>
    createDirectory(toNamespacedPath(path), attributes) ? 0 : lastError(),
  );
  if (code !== 0 && code !== ERROR_ALREADY_EXISTS) throw systemFailure(`Cannot make ${path}`, code);
  return code === 0;
}

/** What is made in the folder from now on inherits the new list. */
export function makeFolderPrivate(path: string): void {
  withDescriptor(FOLDER_RIGHTS, (descriptor) => {
    if (!setSecurity(toNamespacedPath(path), PROTECTED_DACL_INFORMATION, descriptor))
      throw systemFailure(`Cannot make ${path} private`);
  });
}
