/** Programs and folders that say little about what is being done, or by whom. */
import { isFolderPattern, normalisePath } from '@redoubt/detection/allow-list';

type Kinds = [RegExp, string][];

const GENERAL: Kinds = [
  [/^((ba|da|a|z|k|c|tc|fi)?sh|busybox|cmd|powershell(_ise)?|pwsh|wsl)$/, 'a shell'],
  [
    /^((python|pypy|perl|ruby|php|lua|tclsh)[\d.]*w?|node(js)?|deno|bun|javaw?|dotnet|[gm]?awk|[wc]script|mshta|rundll32|regsvr32)$/,
    'an interpreter',
  ],
  [
    /^(openssl|gpg2?|age|7z[ar]?|zip|rar|winrar|tar|dd|shred|truncate|rm|mv|cp|find|xargs|cipher|certutil|robocopy|sdelete(64)?)$/,
    'a general-purpose tool',
  ],
  [
    /^(vssadmin|vshadow|diskshadow|wmic|wbadmin|bcdedit|reagentc|diskpart|format(\.com)?|fsutil|wevtutil|lvm|lvremove|zfs|zpool|btrfs|snapper|wipefs|blkdiscard|mkfs(\.\w+)?|mke2fs|cryptsetup)$/,
    'a general-purpose tool',
  ],
];

/** These pass one command on, so whoever started them is behind it. */
const WRAPPER =
  /^(sudo|doas|su|runuser|pkexec|env|nice|ionice|nohup|setsid|timeout|flock|chroot|run-parts|conhost|runas|forfiles)$/;

const LAUNCHERS: Kinds = [
  [
    /^(init|systemd(-executor)?|kthreadd|launchd|runit|runsv(dir)?|s6-.+|openrc.*|supervisord|tini|docker-init|dumb-init|containerd(-shim.*)?|dockerd|runc|conmon|system|smss|csrss|wininit|services|svchost)$/,
    'an ancestor of nearly every process',
  ],
  [
    /^(sshd(-session)?|smbd|dropbear|login|a?getty|tmux.*|screen|gdm.*|sddm.*|lightdm|gnome-(shell|session.*|terminal.*)|plasmashell|konsole|xterm|winlogon|userinit|explorer|sihost|runtimebroker|windowsterminal|wsmprovhost|winrshost|psexesvc)$/,
    'an ancestor of whatever a signed-in user runs',
  ],
  [
    /^(crond?|anacron|atd|taskeng|taskhostw?|wmiprvse|dllhost|mmc|msiexec)$/,
    'a service that starts programs for others',
  ],
  [
    /^(nginx|apache2?|httpd|php-fpm[\d.]*|w3wp|sqlservr|winword|excel|powerpnt|outlook|soffice(\.bin)?|chrome|msedge|firefox)$/,
    'a common way in for attackers',
  ],
];

/** As normalised: Windows paths in lower case, here without their drive. */
export const WRITABLE = [
  '/tmp/',
  '/var/tmp/',
  '/dev/shm/',
  '/run/user/',
  '/home/',
  '/media/',
  '/mnt/',
  // These three lead to whatever a process has open.
  '/dev/fd/',
  '/dev/stdin',
  '/proc/',
  '\\users\\',
  '\\programdata\\',
  '\\temp\\',
  '\\tmp\\',
  '\\windows\\temp\\',
  '\\windows\\tasks\\',
];
export const WINDOWS_SYSTEM = ['\\windows\\system32\\', '\\windows\\syswow64\\'];
export const SYSTEM = [
  '/bin/',
  '/sbin/',
  '/usr/bin/',
  '/usr/sbin/',
  '/usr/local/bin/',
  ...WINDOWS_SYSTEM,
];
export const INIT_FOLDERS = ['/lib/systemd/', '/usr/lib/systemd/'];

/** Whether the path lies in one of the folders, or is a folder that holds one. */
export function touches(pattern: string, folders: string[]): boolean {
  const path = normalisePath(pattern).replace(/^[a-z]:/, '');
  const held = (folder: string): boolean =>
    isFolderPattern(path) && folder.startsWith(path.slice(0, -1));
  return folders.some((folder) => path.startsWith(folder) || held(folder));
}

/** "vssadmin", for C:\Windows\System32\VSSADMIN.EXE. */
export function shortName(pathOrName: string): string {
  return (pathOrName.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.exe$/, '');
}

function kindAmong(kinds: Kinds, name: string): string | undefined {
  return kinds.find(([pattern]) => pattern.test(name))?.[1];
}

/** Completes "It is …", for a program that does whatever it is told. */
export function generalKind(name: string): string | undefined {
  return kindAmong(GENERAL, name);
}

/** Its processes write for whichever client has connected. */
export function isFileServer(name: string): boolean {
  return /^(smbd|sshd(-session)?|sftp-server)$/.test(name);
}

/** Completes "It is …", for a program that starts others for anyone. */
export function launcherKind(name: string): string | undefined {
  return kindAmong(LAUNCHERS, name);
}

/** The same, for a program that starts others only because its own parent said so. */
export function intermediaryKind(name: string): string | undefined {
  return WRAPPER.test(name) ? 'a general-purpose tool' : generalKind(name);
}
