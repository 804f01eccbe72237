import { isFolderPattern, normalisePath } from '@redoubt/detection/allow-list';
import type { Conditions } from './tables';

const KINDS: [RegExp, string][] = [
  [/^((ba|da|a|z|k|c|tc|fi)?sh|busybox|cmd|powershell(_ise)?|pwsh|wsl)$/, 'a shell'],
  [
    /^((python|pypy|perl|ruby|php|lua|tclsh)[\d.]*w?|node(js)?|deno|bun|javaw?|dotnet|[gm]?awk|[wc]script|mshta|rundll32|regsvr32)$/,
    'an interpreter',
  ],
  [
    /^(openssl|gpg2?|age|7z[ar]?|zip|rar|winrar|tar|dd|shred|truncate|rm|mv|cp|find|xargs|cipher|certutil|robocopy|sdelete(64)?|vssadmin|wmic|wbadmin|bcdedit)$/,
    'a general-purpose tool',
  ],
];

/** As normalised: Windows paths in lower case, here without their drive. */
const WRITABLE = [
  '/tmp/',
  '/var/tmp/',
  '/dev/shm/',
  '/run/user/',
  '/home/',
  '/media/',
  '/mnt/',
  '\\users\\',
  '\\programdata\\',
  '\\temp\\',
  '\\tmp\\',
  '\\windows\\temp\\',
  '\\windows\\tasks\\',
];
const SYSTEM = [
  '/bin/',
  '/sbin/',
  '/usr/bin/',
  '/usr/sbin/',
  '/usr/local/bin/',
  '\\windows\\system32\\',
  '\\windows\\syswow64\\',
];

/** Whether the path lies in one of the folders, or is a folder that holds one. */
function touches(pattern: string, folders: string[]): boolean {
  const path = normalisePath(pattern).replace(/^[a-z]:/, '');
  const held = (folder: string): boolean =>
    isFolderPattern(path) && folder.startsWith(path.slice(0, -1));
  return folders.some((folder) => path.startsWith(folder) || held(folder));
}

/** `names` are those under which the program is known, which a hash alone does not tell. */
export function breadthWarnings(entry: Conditions, names: string[]): string[] {
  const { path, sha256, signer, script, command_line } = entry;
  const isNarrowed = !!script || /[^*\s]/.test(command_line ?? '');
  const warnings = new Set<string>();

  for (const known of isNarrowed ? [] : [...names, path ?? '']) {
    const name =
      known
        .split(/[\\/]/)
        .at(-1)
        ?.toLowerCase()
        .replace(/\.exe$/, '') ?? '';
    const kind = KINDS.find(([pattern]) => pattern.test(name))?.[1];
    if (kind)
      warnings.add(
        `${name} is ${kind}, so this allows whatever anyone does with it. Narrow it by script or command line.`,
      );
  }
  if (path && !sha256 && !signer && touches(path, WRITABLE)) {
    warnings.add(
      `Ordinary users can put programs at ${path}, and so can ransomware. Add a hash or a signer.`,
    );
  }
  if (path && !sha256 && !isNarrowed && isFolderPattern(path) && touches(path, SYSTEM)) {
    warnings.add(`${path} holds the system's shells and interpreters. Name one program instead.`);
  }
  if (script && touches(script, WRITABLE)) {
    warnings.add(`Ordinary users can put a script at ${script}, and so can ransomware.`);
  }
  if (!path && !sha256 && !isNarrowed && /microsoft/i.test(signer ?? '')) {
    warnings.add(
      'Microsoft signs the shells and interpreters of Windows too. Add a path or a hash.',
    );
  }
  return [...warnings];
}
