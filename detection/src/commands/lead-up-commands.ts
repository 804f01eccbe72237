/** What attackers do before they encrypt. Administrators do all of it too, so none is an alert. */
import type { Rule } from '@redoubt/shared-contracts/findings';

export interface LeadUpRule {
  rule: Rule;
  /** By program, the arguments that match. Both are as `invocationsOf` gives them. */
  commands?: Record<string, RegExp>;
  /** A program that matches whatever it is asked. */
  program?: RegExp;
  /** A parent whose starting a shell matches. */
  parent?: RegExp;
}

const ANY = /^/;

const BACKUP_SERVICE =
  /backup|veeam|acronis|acrsch|\bvss\b|volume shadow|sqlwriter|wbengine|\bsdrsvc|\bswprv|commvault|\bgx(vss|blr|fwd|cvd|cimgr)|rubrik|cohesity|datto|arcserve|bacula|bareos|restic|borgmatic|duplicati|sanoid|snapper/;
const SECURITY_SERVICE =
  /defend|\bwdnissvc|\bsense\b|\bmpssvc|msmpeng|sysmon|\beventlog\b|sophos|savservice|mcafee|mcshield|symantec|sepmaster|kaspersky|\bavp\b|\bekrn|sentinel(agent|one)|crowdstrike|csfalcon|falcon-sensor|carbonblack|cylance|malwarebytes|\bmdatp|wazuh|ossec|\bauditd|\bfalco\b|osqueryd|clamav|apparmor|redoubt-agent/;

/** The ways to stop a service, or its process, by name. */
function stopping({ source: name }: RegExp): Record<string, RegExp> {
  const when = (asked: string): RegExp => new RegExp(`^(?=.*(${asked})).*(${name})`);
  const [stop, byName] = [when('^stop '), when('')];
  return {
    net: stop,
    net1: stop,
    sc: when('(^| )(stop|delete) |start= ?disabled'),
    wmic: when(' (stopservice|terminate)\\b|changestartmode .?disabled'),
    taskkill: when('[/-]im '),
    'stop-service': byName,
    'stop-process': byName,
    'set-service': when('disabled'),
    systemctl: when('(^| )(stop|disable|mask|kill) '),
    service: when(' stop$'),
    pkill: when('^(?!(.* )?-(sig)?(hup|usr\\d|0|1)\\b)'),
    killall: when('^(?!(.* )?-(sig)?(hup|usr\\d|0|1)\\b)'),
  };
}

const SYSTEM_LOG =
  /(^| )\/var\/log(\/?\*?|\/(wtmp|btmp|lastlog|auth\.log|secure|syslog|messages|audit|audit\/audit\.log|journal)[/*]*)( |$)/;
const OTHER_HOST = /(^| )(\\\\(?!\.|localhost\b)|@)\S/;
/** The last argument that is no option names a configured remote, and no drive. */
const TO_RCLONE_REMOTE =
  /(^| )(copy|copyto|sync|move|moveto) (?:-\S+ )*[^-\s]\S* (?:.* )?(?!:(local|crypt)\b):?[a-z][\w.-]+[:,]\S*/;

export const LEAD_UP_RULES: LeadUpRule[] = [
  {
    rule: {
      id: 'lead-up.backup-service-stopped',
      title: 'A backup service was told to stop',
      technique: 'T1489',
    },
    commands: stopping(BACKUP_SERVICE),
  },
  {
    rule: {
      id: 'lead-up.security-service-stopped',
      title: 'A security service was told to stop',
      technique: 'T1562.001',
    },
    commands: {
      ...stopping(SECURITY_SERVICE),
      'set-mppreference': /-disable\w+[ :]+(\$true|true|1)\b/,
      mpcmdrun: /-removedefinitions\b.*-all\b/,
      fltmc: /^unload .*(sysmon|wdfilter)/,
      sysmon: /(^| )-u\b/,
      sysmon64: /(^| )-u\b/,
      auditctl: /(^| )-e ?0\b/,
      setenforce: /^(0|permissive)$/,
    },
  },
  {
    rule: { id: 'lead-up.logs-cleared', title: 'A command to clear logs', technique: 'T1070' },
    commands: {
      wevtutil: /^(cl|clear-log) /,
      'clear-eventlog': ANY,
      'remove-eventlog': ANY,
      wmic: /cleareventlog/,
      fsutil: /^usn deletejournal/,
      journalctl: /--vacuum-(time[= ]\d{1,2}s?|size[= ]\d{1,3}[bk]?)( |$)/,
      rm: SYSTEM_LOG,
      shred: SYSTEM_LOG,
      truncate: SYSTEM_LOG,
    },
  },
  {
    rule: {
      id: 'lead-up.office-started-shell',
      title: 'An Office program started a shell',
      technique: 'T1204.002',
    },
    parent:
      /^(winword|excel|powerpnt|outlook|onenote|msaccess|mspub|visio|eqnedt32|soffice(\.bin)?)$/,
  },
  {
    rule: {
      id: 'lead-up.remote-execution',
      title: 'A program was run from, or on, another host',
      technique: 'T1569.002',
    },
    program: /^(psexesvc|paexec-.+|remcomsvc|winexesvc|csexecsvc)$/,
    parent: /^(psexesvc|paexec-.+|remcomsvc|winexesvc|wmiprvse|wsmprovhost|winrshost)$/,
    commands: {
      psexec: OTHER_HOST,
      psexec64: OTHER_HOST,
      'psexec.c': OTHER_HOST,
      paexec: OTHER_HOST,
      remcom: OTHER_HOST,
      winexe: /(^| )\/\/\S/,
      winrs: /[/-]r(emote)?:/,
      wmic: /\/node:.* process call create\b/,
      sc: /^\\\\\S+ create /,
      schtasks: /^(?=.*\/create\b).*\/s \S/,
      'invoke-command': /-(computername|cn) /,
      ...Object.fromEntries(
        ['psexec', 'wmiexec', 'smbexec', 'atexec', 'dcomexec'].flatMap((name) => [
          [`${name}.py`, /@\S/],
          [`impacket-${name}`, /@\S/],
        ]),
      ),
    },
  },
  {
    rule: {
      id: 'lead-up.bulk-upload',
      title: 'A tool for bulk uploads was run',
      technique: 'T1567.002',
    },
    commands: {
      rclone: TO_RCLONE_REMOTE,
      azcopy: /^(copy|cp|sync) (?!https:).+ https:/,
      aws: /(^| )s3 (sync|(cp|mv)(?=.* --recursive)) (?!s3:).+ s3:\/\//,
      gsutil: /(^| )(rsync|cp(?=.* -r\b)) (?!(-\S+ )*gs:).+ gs:\/\//,
      s5cmd: /(^| )(cp|sync) (?!s3:).+ s3:\/\//,
      'mega-put': ANY,
      'mega-sync': /\S \S/,
      megaclient: /^(put|sync) /,
      megacopy: /^(?!(.* )?(-d|--download)\b)/,
      winscp: /[/-]command\b.* (put|synchronize remote) /,
    },
  },
];

export const SHELL = /^(cmd|powershell|wscript|cscript|mshta|regsvr32|(ba|da|z)?sh)$/;
/** What an Office program on Linux has a shell do in ordinary use. */
export const ORDINARY_SHELL_USE =
  /^-c (\S*\/)?(paperconf|xdg-(open|email)|senddoc|lpr?|lpstat|lpc|gpg\w*)\b/;
