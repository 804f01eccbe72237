import { plainWindowsPath } from '@redoubt/shared-contracts/windows';
import { attempt } from '../../../failure';
import { systemFunction, wideText } from '../native';

const getProfilesDirectory = systemFunction<(path: Buffer, length: Buffer) => number>(
  'userenv.dll',
  'int GetProfilesDirectoryW(void *, void *)',
);

/** A folder or an exclusion from the settings, as this host spells it. An unknown `%NAME%` stays. */
export function configuredPath(text: string): string {
  const expanded = text.replace(/%([^%\\/]+)%/g, (whole, name: string) => valueOf(name) ?? whole);
  return plainWindowsPath(expanded.replaceAll('/', '\\')).replace(/^[a-z]:$/i, '$&\\');
}

function valueOf(name: string): string | undefined {
  return name.toLowerCase() === 'profilesdirectory' ? attempt(profilesFolder) : process.env[name];
}

function profilesFolder(): string | undefined {
  const [path, length] = [Buffer.alloc(2048), Buffer.alloc(4)];
  length.writeUInt32LE(path.length / 2);
  return getProfilesDirectory(path, length) ? wideText(path) : undefined;
}
