/** Steps that often come before an attack. They are reported as suspicious, and never add to a score. */
import type { Rule } from '@redoubt/shared-contracts/findings';
import type { ProcessStarted } from '@redoubt/shared-contracts/telemetry';
import { invocationsOf, programName, type Invocation } from '../commands/invocations';
import { LEAD_UP_RULES, ORDINARY_SHELL_USE, SHELL } from '../commands/lead-up-commands';
import { RULES } from './catalogue';
import { doesHarm, invocationsIn, ONLY_ASKS } from './commands';

function rulesFor(invocations: Invocation[], parentPath: string): Rule[] {
  const asked = invocations.filter(({ args }) => !ONLY_ASKS.test(args));
  const startsShell = asked.some(
    ({ program, args }) => SHELL.test(program) && !ORDINARY_SHELL_USE.test(args),
  );
  return LEAD_UP_RULES.filter(
    ({ commands = {}, program: named, parent }) =>
      (startsShell && parent?.test(programName(parentPath))) ||
      asked.some(
        ({ program, args }) =>
          named?.test(program) ||
          (Object.hasOwn(commands, program) && commands[program]?.test(args)),
      ),
  ).map(({ rule }) => rule);
}

export function leadUpRulesOf(event: ProcessStarted): Rule[] {
  const [parent] = event.process.parents;
  return rulesFor(invocationsIn(event), parent?.path ?? parent?.name ?? '');
}

/** Whether any rule has a use for a command, by its words as the system gives them. */
export function isNotableCommand(
  words: string[],
  path = '',
  parentPath = '',
  { originalName, withDisks = false }: { originalName?: string; withDisks?: boolean } = {},
): boolean {
  const invocations = invocationsOf(words, [path, originalName ?? path]);
  return doesHarm(invocations, withDisks) || rulesFor(invocations, parentPath).length > 0;
}

/** Whether a suspicious finding belongs on an incident's timeline. Removing one backup does. */
export function isLeadUp({ id }: Rule): boolean {
  return id.startsWith('lead-up.') || id === RULES.recovery.id;
}
