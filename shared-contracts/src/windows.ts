/** What the server and the console know of Windows hosts. No schemas here, so the console may import it. */

/** The `platform` of a host that runs Windows. */
export const WINDOWS = 'win32';

/** Shown wherever the agent for Windows is offered or listed. */
export const WINDOWS_PREVIEW = 'Preview: tested under Wine, not on Windows';

/** The folder that a Windows agent watches by default. The agent finds out where it is. */
export const USERS_PROFILES = '%ProfilesDirectory%';

export const WINDOWS_NO_ISOLATION =
  'The agent for Windows does not offer isolation. Cut the host off by other means.';

export const WINDOWS_NO_COPIES = {
  cause: 'The agent for Windows keeps no copies of files.',
  cure: 'Restore the files in the damage list from your own backup.',
};

/** A host that only ships its logs is not one. */
export function isWindowsAgent(host: { source: string; platform: string }): boolean {
  return host.source === 'agent' && host.platform === WINDOWS;
}

/** Whether a folder or an exclusion starts with a drive, a share or a `%NAME%` variable. */
export function isWindowsEntry(entry: string): boolean {
  return /^([a-z]:[\\/]|\\\\|%[\w()]+%([\\/]|$))/i.test(entry);
}

/** With backslashes, and without the prefix of a long path. Any other text stays as it is. */
export function plainWindowsPath(text: string): string {
  if (!isWindowsEntry(text)) return text;
  return text
    .replaceAll('/', '\\')
    .replace(/^\\\\\?\\unc\\/i, '\\\\')
    .replace(/^\\\\\?\\(?=[a-z]:\\)/i, '');
}
