import type { ProcessStarted } from '@redoubt/shared-contracts/telemetry';
import { RULES, SIGNALS } from './catalogue';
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
    rm: { some: /^(.* )?-\w*r\w* (.* )?\S*\/\.?(backups?|snapshots)\/?( |$)/ },
  }),
);

const INTERPRETER = /^(python|perl|ruby)[\d.]*$/;

/** Whether a program of this name or path could be one, so that sensors can pass over the rest. */
export function mayDestroyBackups(program: string): boolean {
  const name = programName(program);
  return DESTROYERS.has(name) || INTERPRETER.test(name);
}

/** A command that removes backups or snapshots. Whether it succeeded is not known. */
export function backupDestruction(event: ProcessStarted): Evidence | undefined {
  const { command_line: line = '', path, pid } = event.process;
  const words = (line.slice(0, MOST_READ).match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) =>
    word.replace(/^["']|["']$/g, ''),
  );
  if (INTERPRETER.test(programName(words[0] ?? ''))) {
    do words.shift();
    while (words[0]?.startsWith('-'));
  }
  const [program = '', ...rest] = words;
  const destroyer = DESTROYERS.get(programName(program)) ?? DESTROYERS.get(programName(path ?? ''));
  const asked = rest.join(' ').toLowerCase();
  if (!destroyer || destroyer.routine?.test(asked) || /--(dry-run|help)\b/.test(asked)) {
    return undefined;
  }

  const all = destroyer.all?.test(asked);
  if (!all && !destroyer.some?.test(asked)) return undefined;
  return {
    ...originOf(event),
    subject: `command:${pid}:${line}`,
    rule: RULES.recovery,
    signals: [all ? SIGNALS.recoveryDestroyed : SIGNALS.backupRemoved],
    detail: line.slice(0, MOST_QUOTED),
  };
}

function programName(path: string): string {
  return path
    .slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.exe$/, '');
}
