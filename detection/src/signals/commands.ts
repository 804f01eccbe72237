import type { Rule } from '@redoubt/shared-contracts/findings';
import type { ProcessStarted } from '@redoubt/shared-contracts/telemetry';
import {
  BACKUP_COMMANDS,
  DISK_COMMANDS,
  type DestructiveCommands,
} from '../commands/destructive-commands';
import { invocationsOf, isShell, type Invocation } from '../commands/invocations';
import { splitCommandLine } from '../policies/command-line';
import { RULES, SIGNALS, type SignalKind } from './catalogue';
import { originOf, type Evidence } from './signal';

export const MAX_QUOTED_CHARACTERS = 200;
export const ONLY_ASKS = /--(dry-run|help)\b|(^| )(\/\?|-whatif)( |$)/;

type Extent = 'all' | 'one' | 'some';

interface Target extends Record<Extent, SignalKind> {
  commands: DestructiveCommands;
  rule: Rule;
}

const BACKUPS: Target = {
  commands: BACKUP_COMMANDS,
  rule: RULES.recovery,
  all: SIGNALS.recoveryDestroyed,
  one: SIGNALS.restorePointRemoved,
  some: SIGNALS.backupRemoved,
};
const DISKS: Target = {
  commands: DISK_COMMANDS,
  rule: RULES.diskCommand,
  all: SIGNALS.diskCleared,
  one: SIGNALS.diskAltered,
  some: SIGNALS.diskAltered,
};

type Harm = Pick<Evidence, 'rule' | 'signals'>;

function extentsOf(
  invocations: Invocation[],
  commands: DestructiveCommands,
): (Extent | undefined)[] {
  return invocations.map(({ program, args }, index) => {
    const { all, one, blank, some, routine } = commands.get(program) ?? {};
    if (routine?.test(args) || ONLY_ASKS.test(args)) return undefined;
    if (!all?.test(args)) return some?.test(args) ? 'some' : undefined;
    if (blank?.test(stepsBefore(invocations.slice(0, index), program))) return 'some';
    return one?.test(args) ? 'one' : 'all';
  });
}

/** What a script has done since it last ran the same program. */
function stepsBefore(steps: Invocation[], program: string): string {
  return steps
    .slice(steps.findLastIndex((step) => step.program === program) + 1)
    .filter((step) => !isShell(step.program))
    .map((step) => `${step.program} ${step.args}`)
    .join('\n');
}

function mostSevereHarm(invocations: Invocation[], targets: Target[]): Harm | undefined {
  const found = targets.map(({ commands }) => extentsOf(invocations, commands));
  for (const extent of ['all', 'one', 'some'] as const) {
    const target = targets.find((_, n) => found[n]?.includes(extent));
    if (target) return { rule: target.rule, signals: [target[extent]] };
  }
  return undefined;
}

/** A sensor that sees the writes to a disk has no need of the commands that clear one. */
export function doesHarm(invocations: Invocation[], withDisks: boolean): boolean {
  return mostSevereHarm(invocations, withDisks ? [BACKUPS, DISKS] : [BACKUPS]) !== undefined;
}

export function invocationsIn({ process, original_name = '' }: ProcessStarted): Invocation[] {
  const { command_line = '', path = '' } = process;
  return invocationsOf(splitCommandLine(command_line, true), [path, original_name]);
}

/** A command that removes backups or clears a disk. Whether it succeeded is not known. */
export function destructiveCommand(event: ProcessStarted): Evidence | undefined {
  const { command_line: line = '', pid } = event.process;
  const invocations = invocationsIn(event);
  const harm = mostSevereHarm(invocations, [BACKUPS, DISKS]);
  if (!harm) return undefined;
  return {
    ...originOf(event),
    ...harm,
    subject: `command:${pid}:${line}`,
    detail: line.slice(0, MAX_QUOTED_CHARACTERS),
  };
}
