/** The agent's entry in Apps & features, which inventories read too. */
import { join } from 'node:path';
import { PRODUCT_NAME, PROGRAM_FOLDER } from './locations';
import { readText, removeKey, writeValues } from './machine-registry';
import { SYSTEM_ROOT } from './native';

const KEY = 'SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\RedoubtAgent';

export const UNINSTALL_SCRIPT = join(PROGRAM_FOLDER, 'uninstall.cmd');

export function listApp(version: string): void {
  const command = `"${join(SYSTEM_ROOT, 'System32', 'cmd.exe')}" /d /c ""${UNINSTALL_SCRIPT}""`;
  writeValues(KEY, {
    DisplayName: PRODUCT_NAME,
    DisplayVersion: version,
    Publisher: 'Redoubt',
    InstallLocation: PROGRAM_FOLDER,
    UninstallString: command,
    QuietUninstallString: command,
    NoModify: 1,
    NoRepair: 1,
  });
}

export const isAppListed = (): boolean => readText(KEY, 'DisplayName') !== undefined;

export const unlistApp = (): void => removeKey(KEY);
