/** The accounts and programs that every host has. Two alerts that share only one of these are unrelated. */

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const ACCOUNTS = words(`
  root daemon bin sys nobody backup mail www-data apache nginx httpd postgres mysql sshd syslog
  admin administrator guest user ubuntu debian centos ec2-user azureuser vagrant pi system
`);
/** Windows translates the names of its own domains. */
const BUILT_IN_DOMAIN =
  /^(nt[ -](authority|service|autorit.t)|autori(te|dade) nt|zarz.dzanie nt|iis apppool|window manager|font driver host)$/;
/** A computer's account, a well-known SID, or a number whose name is not known. */
const NO_PERSON = /\$$|^s-1-5-(18|19|20)$|^\d+$|^(local|network) service$|^(-|<na>|n\/a|unknown)$/;

const PROGRAMS = words(`
  sh bash dash ash zsh ksh csh tcsh fish busybox env nice nohup timeout xargs find sudo su doas setsid
  runuser setpriv flock time make tmux screen script watch ssh scp sftp rsync curl wget git npm npx
  python perl ruby node nodejs php java awk gawk mawk sed cat cp mv rm dd tee shred truncate unlink
  tar gzip bzip xz zstd zip unzip 7z 7za 7zr 7zg 7zfm rar winrar openssl gpg age
  zfs btrfs lvremove wipefs blkdiscard sgdisk snapper timeshift virsh restic borg kopia rclone
  init systemd kthreadd cron crond anacron atd run-parts sshd sshd-session sftp-server smbd nfsd login
  agetty runc crun conmon containerd dockerd docker podman kubelet tini dumb-init supervisord
  gdm lightdm sddm gnome-shell gnome-terminal-server konsole xterm
  salt-minion puppet chef-client ansible-playbook amazon-ssm-agent waagent ccmexec
  cmd powershell powershell_ise pwsh wscript cscript mshta rundll regsvr conhost openconsole windowsterminal
  system smss csrss wininit winlogon userinit explorer services svchost lsass taskhost taskhostw taskeng
  runtimebroker sihost dllhost wmiprvse wsmprovhost winrshost msiexec mmc runas schtasks
  vssadmin wbadmin bcdedit wmic diskshadow diskpart reagentc cipher format fsutil robocopy xcopy
  winword excel powerpnt outlook onenote soffice chrome msedge firefox
`);
const PROGRAM_FAMILY = /^(systemd-|containerd-shim|gnome-session|tmux:)/;
/** Where systems and their packages install programs. */
const INSTALLED =
  /^(\/(usr|bin|sbin|lib\w*|opt|snap|nix)\/|[a-z]:\\(windows\\(explorer\.exe$|(system32|syswow64|sysnative|winsxs|ccm)\\(?!tasks\\|spool\\))|program files))/i;

/** `CORP\Alice`, `alice@corp.example` and `alice` are one account. Undefined for one that every host has. */
export function normaliseAccount(user: string, hostname: string): string | undefined {
  const [, domain = '', name = ''] = /^(?:(.*)\\)?([^@]*)/s.exec(user.trim().toLowerCase()) ?? [];
  if (!name || NO_PERSON.test(name) || BUILT_IN_DOMAIN.test(domain)) return undefined;
  if (!ACCOUNTS.has(name)) return name;
  // A domain has just one Administrator, however many hosts have their own.
  const isLocal = ['', '.', hostname.toLowerCase().split('.')[0]].includes(domain);
  return isLocal ? undefined : `${domain}\\${name}`;
}

/** In lower case and without `.exe`, so that a program has one name on Windows and on Linux. */
export function normaliseProgram(name: string): string {
  return name.toLowerCase().replace(/\.(exe|com|bin)$/, '');
}

export function isCommonName(name: string): boolean {
  const unversioned = normaliseProgram(name).replace(/(?<![\d.])[\d.]+$/, '');
  return PROGRAMS.has(unversioned) || PROGRAM_FAMILY.test(unversioned);
}

/** A file that only has such a name, as `svchost.exe` in a user's folder does, is not common. */
export function isCommonProgram(name: string, path: string | undefined): boolean {
  return isCommonName(name) && (!path || !/[\\/]/.test(path) || INSTALLED.test(path));
}
