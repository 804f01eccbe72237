import type { ProcessStarted } from '@redoubt/shared-contracts/telemetry';
import { RULES, SIGNALS, type SignalKind } from './catalogue';
import { originOf, type Evidence } from './signal';

const MOST_QUOTED = 200;
const MOST_READ = 4096;

interface Destroyer {
  /** Arguments that remove a backup or a snapshot. */
  some?: RegExp;
  /** Arguments that remove them all, or turn recovery off. */
  all?: RegExp;
  /** Arguments that make it housekeeping. */
  routine?: RegExp;
}

const POWERSHELL = { all: /win32_shadowcopy.*(delete\(|remove-(wmiobject|ciminstance))/ };

/** By program. A command is known by what it asks for, so this table alone names programs. */
const DESTROYERS = new Map<string, Destroyer>(
  Object.entries({
    vssadmin: { some: /delete shadows|resize shadowstorage/, all: /delete shadows.* [/-]all\b/ },
    wmic: { all: /shadowcopy.* delete\b/ },
    wbadmin: {
      some: /delete (backup|systemstatebackup)/,
      all: /delete catalog|delete .*-keepversions:0\b/,
      routine: /-keepversions:[1-9]/,
    },
    bcdedit: { all: /recoveryenabled (no|off)\b|bootstatuspolicy ignoreallfailures/ },
    powershell: POWERSHELL,
    pwsh: POWERSHELL,
    zfs: { some: /^destroy .*@/, all: /^destroy .*@%( |$)/ },
    btrfs: { some: /^su\w* d\w* .*(snap|backup)/ },
    lvremove: { some: /snap|backup/ },
    snapper: { some: /(^| )(delete|remove|rm) / },
    timeshift: { some: /--delete\b/, all: /--delete-all\b/ },
    virsh: { some: /(^| )snapshot-delete / },
    'vim-cmd': { some: /snapshot\.remove/, all: /snapshot\.removeall/ },
    tmutil: { some: /^delete/ },
    restic: { some: /(^| )forget /, all: /--unsafe-allow-remove-all/, routine: /--keep-/ },
    borg: { some: /(^| )r?delete / },
    kopia: { some: /snapshot (delete|remove|rm) / },
    rm: {
      some: /[ /]\.?(backups?|snapshots)\/?( |$)/,
      routine: /^(?!(.* )?-(-recursive|[a-z]*r))/,
    },
  }),
);

const INTERPRETER = /^((ba|da|z)?sh|python|perl|ruby)[\d.]*$/;

/** The signal that a command shows, if any. Its first word is the program as it was called. */
export function signalOfCommand(words: string[], path = ''): SignalKind | undefined {
  const isScript = INTERPRETER.test(programName(words[0] ?? '')) && !words.includes('-c');
  const start = isScript ? words.findIndex((word, n) => n > 0 && !word.startsWith('-')) : 0;
  const destroyer =
    DESTROYERS.get(programName(words[start] ?? '')) ?? DESTROYERS.get(programName(path));
  if (!destroyer) return undefined;

  const asked = words
    .slice(start + 1)
    .join(' ')
    .slice(0, MOST_READ)
    .toLowerCase();
  if (destroyer.routine?.test(asked) || /--(dry-run|help)\b/.test(asked)) return undefined;
  if (destroyer.all?.test(asked)) return SIGNALS.recoveryDestroyed;
  return destroyer.some?.test(asked) ? SIGNALS.backupRemoved : undefined;
}

/** A command that removes backups or snapshots. Whether it succeeded is not known. */
export function backupDestruction(event: ProcessStarted): Evidence | undefined {
  const { command_line: line = '', path, pid } = event.process;
  const quoted = line.slice(0, MOST_READ).match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const signal = signalOfCommand(
    quoted.map((word) => word.replace(/^["']|["']$/g, '')),
    path,
  );
  if (!signal) return undefined;
  return {
    ...originOf(event),
    subject: `command:${pid}:${line}`,
    rule: RULES.recovery,
    signals: [signal],
    detail: line.slice(0, MOST_QUOTED),
  };
}

function programName(path: string): string {
  return path
    .slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.exe$/, '');
}
