/** The self-test's checks of how the agent is installed and keeps its state. They change nothing of that. */
import fs from 'node:fs';
import { join } from 'node:path';
import { ensure, type SelfCheck } from '../self-check';
import { isAdministrator, ownUser } from './access';
import { protect, unprotect } from './dpapi';
import { host } from './host-info';
import { STATE_FOLDER } from './locations';
import { koffi, localFree, systemFunction } from './native';
import { requireTrustedStateFolder, secrets } from './secret-store';
import { serviceState } from './service/control-manager';
import { STATES } from './service/states';
import { systemFailure } from './system-error';

const DACL_INFORMATION = 0x4;
const SDDL_REVISION = 1;
/** As SDDL abbreviates the system and the administrators. */
const PRIVILEGED = ['SY', 'BA'];

const getFileSecurity = systemFunction<
  (path: string, wanted: number, descriptor: Buffer, size: number, needed: Buffer) => number
>('advapi32.dll', 'int GetFileSecurityW(str16, uint32_t, void *, uint32_t, void *)');
const formatDescriptor = systemFunction<
  (descriptor: Buffer, revision: number, wanted: number, text: [unknown], length: null) => number
>(
  'advapi32.dll',
  'int ConvertSecurityDescriptorToStringSecurityDescriptorW(void *, uint32_t, uint32_t, _Out_ void **, void *)',
);

export const stateChecks: SelfCheck[] = [
  { name: 'The credential under DPAPI', run: sealsSecret },
  { name: "The state folder's access list", run: keepsPrivate },
  { name: 'The service', run: findsService },
  { name: "The host's identity", run: knowsHost },
];

function sealsSecret(): string {
  const secret = Buffer.from('a secret for the self-test');
  const sealed = protect(secret, isAdministrator() ? 'machine' : 'user');
  ensure(!sealed.includes(secret), 'a secret was not encrypted');
  ensure(unprotect(sealed)?.equals(secret), 'a secret could not be decrypted again');
  return 'a secret was encrypted and decrypted';
}

function keepsPrivate(scratch: string): string {
  const folder = join(scratch, 'state');
  const file = join(folder, 'state.json');
  secrets.makeFolder(folder);
  secrets.write(file, '{}');
  const isInstalled = isAdministrator() && fs.existsSync(STATE_FOLDER);
  if (isInstalled) requireTrustedStateFolder();
  const expected = isAdministrator() ? PRIVILEGED : [...PRIVILEGED, ownUser()];
  for (const path of [folder, file, ...(isInstalled ? [STATE_FOLDER] : [])]) {
    const admitted = admittedTo(path);
    // Without a list, everybody is let in.
    ensure(admitted.length > 0, `${path} has no access list`);
    const others = admitted.filter((each) => !expected.includes(each));
    ensure(others.length === 0, `${path} is also open to ${others.join(', ')}`);
  }
  const checked = isInstalled ? `${STATE_FOLDER} and a new folder admit` : 'a new folder admits';
  return `${checked} only the system, administrators${isAdministrator() ? '' : ' and this user'}`;
}

function admittedTo(path: string): string[] {
  const descriptor = Buffer.alloc(65_536);
  const text: [unknown] = [null];
  if (
    !getFileSecurity(path, DACL_INFORMATION, descriptor, descriptor.length, Buffer.alloc(4)) ||
    !formatDescriptor(descriptor, SDDL_REVISION, DACL_INFORMATION, text, null)
  )
    throw systemFailure(`Cannot read the access list of ${path}`);
  const list = koffi.decode(text[0], 'char16_t', -1) as string;
  localFree(text[0]);
  return [...new Set(list.match(/(?<=\(A;(?:[^;]*;){4})[^)]+/g))];
}

function findsService(): string {
  const state = serviceState();
  ensure(state === undefined || state === STATES.running, 'it is installed, but does not run');
  return state ? 'it runs' : 'the service manager answers, and has none installed';
}

function knowsHost(): string {
  ensure(host.machineId(), "the machine's id cannot be read");
  const authorities = host.trustedAuthorities().length;
  ensure(authorities > 0, 'no trusted certificate authority can be read');
  return `${host.systemName()}, with an id and ${authorities} trusted authorities`;
}
