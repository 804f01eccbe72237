import fs from 'node:fs';
import { join } from 'node:path';
import { ensure, type SelfCheck } from '../../self-check';
import { SYSTEM_ROOT } from '../native';
import { executables } from './executables';
import { processControl } from './process-control';
import { listProcesses } from './process-list';
import { programPath, statusOf } from './status';

const CMD = join(SYSTEM_ROOT, 'System32', 'cmd.exe');
const VITAL = /^(system|(csrss|lsass|services|smss|svchost|wininit|winlogon)\.exe)$/i;

export const processChecks: SelfCheck[] = [
  { name: 'Sparing system processes', run: sparesSystem },
  { name: "A program's own signature", run: readsSignature },
  { name: "A signature in Windows' catalogs", run: () => signedBy(CMD) },
  { name: "A program's imports", run: readsImports },
];

/** It only asks what would be refused, and acts on none of them. */
function sparesSystem(): string {
  const vital = listProcesses()
    .flatMap(({ pid }) => statusOf(pid) ?? [])
    .filter(({ name, ended }) => VITAL.test(name) && !ended);
  ensure(
    vital.some(({ name }) => name.toLowerCase() === 'services.exe'),
    'services.exe cannot be inspected. Run this test as an administrator',
  );
  const exposed = vital.find((status) => !processControl.protectedAs(status));
  ensure(!exposed, `${exposed && programPath(exposed.pid)} is not spared`);
  return `${vital.length} would be refused`;
}

function signedBy(file: string): string {
  const signer = executables.signerOf(file);
  ensure(signer, `no trusted signature was found for ${file}`);
  return `${file} is signed by ${signer}`;
}

function readsSignature(folder: string): string {
  const found = signedBy(process.execPath);
  const [copy, bytes] = [join(folder, 'changed.exe'), fs.readFileSync(process.execPath)];
  const middle = bytes.length >> 1;
  bytes.writeUInt8(bytes.readUInt8(middle) ^ 1, middle);
  fs.writeFileSync(copy, bytes);
  ensure(!executables.signerOf(copy), 'a changed copy still counts as signed');
  return `${found}, and a changed copy by nobody`;
}

function readsImports(): string {
  const dlls = executables.importedDllsOf(process.execPath) ?? [];
  const name = executables.originalNameOf(process.execPath);
  ensure(dlls.length > 0, `none was found in ${process.execPath}`);
  ensure(name, `the original name of ${process.execPath} was not found`);
  return `${name} imports ${dlls.length} DLLs`;
}
