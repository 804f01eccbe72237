import { posix, win32 } from 'node:path';
import { scriptFile } from '@redoubt/detection';
import { isWindowsPath } from '@redoubt/detection/allow-list';
import type { FindingProcess, ProcessDetails } from '@redoubt/shared-contracts/findings';

export const UNKNOWN_PROCESS = 'Unknown process';

export function isKnown({ attribution, sha256, path, name }: FindingProcess): boolean {
  return attribution !== 'unknown' && !!(sha256 || path || name);
}

export function processName(process: FindingProcess): string {
  if (!isKnown(process)) return UNKNOWN_PROCESS;
  const { name, path = '', sha256 = '' } = process;
  return (
    name || (isWindowsPath(path) ? win32 : posix).basename(path) || path || sha256.slice(0, 12)
  );
}

/** "backup.sh", for an interpreter that runs /opt/jobs/backup.sh. */
export function scriptName(process: Pick<ProcessDetails, 'script'>): string | null {
  const script = scriptFile(process) ?? '';
  return (script.startsWith('/') ? posix : win32).basename(script) || null;
}
