/** Windows' own programs are known by their whole path, as anyone can borrow a name elsewhere. */
import { join } from 'node:path';
import { SYSTEM_ROOT } from '../native';

const IN_SYSTEM_FOLDER = [
  'conhost.exe',
  'csrss.exe',
  'ctfmon.exe',
  'dwm.exe',
  'fontdrvhost.exe',
  'logonui.exe',
  'lsaiso.exe',
  'lsass.exe',
  'services.exe',
  'sihost.exe',
  'smss.exe',
  'spoolsv.exe',
  'svchost.exe',
  'taskhostw.exe',
  'userinit.exe',
  'wbem\\wmiprvse.exe',
  'wininit.exe',
  'winlogon.exe',
  'wudfhost.exe',
];

const SYSTEM_FOLDER = join(SYSTEM_ROOT, 'System32\\').toLowerCase();

const PATHS = new Set(
  [
    ...IN_SYSTEM_FOLDER.map((name) => SYSTEM_FOLDER + name),
    join(SYSTEM_ROOT, 'SysWOW64\\svchost.exe'),
    join(SYSTEM_ROOT, 'explorer.exe'),
  ].map((path) => path.toLowerCase()),
);

export function isSystemProgram(path: string | undefined): boolean {
  return PATHS.has(path?.toLowerCase() ?? '');
}

/** Not below it, where users may write to some folders. */
export function liesInSystemFolder(path = ''): boolean {
  return path.toLowerCase().startsWith(SYSTEM_FOLDER) && !path.includes('\\', SYSTEM_FOLDER.length);
}
