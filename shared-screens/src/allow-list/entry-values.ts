import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { AllowBody, AllowedProcess } from '@redoubt/shared-contracts/allow-list';
import type { Preferences } from '@redoubt/shared-ui';
import { dayEnd, dayOf, printable } from '@redoubt/shared-ui/workbench';

export const CONDITIONS = {
  sha256: { label: 'SHA-256' },
  path: { label: 'Path', hint: 'A program, or all that a folder holds: /opt/backup/*' },
  signer: { label: 'Signer' },
  script: { label: 'Script', hint: 'What an interpreter is running.' },
  command_line: { label: 'Command line', hint: 'A * stands for any text.' },
  hostname: { label: 'Host', hint: 'A * stands for any text.' },
  user: { label: 'User' },
};
export type Condition = keyof typeof CONDITIONS;
export const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[];

export type EntryValues = Record<Condition | 'name' | 'reason' | 'expires_at', string> & {
  covers: 'customer' | 'all';
  both: boolean;
  hidden: boolean;
};

type Facts = Partial<Record<Condition, string | null>>;

/** An input drops line breaks, so they go in as the codes that the server reads back. */
export function asTyped(facts: Facts): Record<Condition, string> {
  return Object.fromEntries(
    CONDITION_NAMES.map((name) => [name, printable(facts[name] ?? '')]),
  ) as Record<Condition, string>;
}

export const BLANK: EntryValues = {
  ...asTyped({}),
  name: '',
  reason: '',
  expires_at: '',
  covers: 'customer',
  both: false,
  hidden: false,
};

/** What the alert is grouped by, so that the entry covers all of it and no more. */
export function fromAlert({
  process: { sha256, path, script },
  process_name,
}: AlertGroup): EntryValues {
  return {
    ...BLANK,
    ...asTyped(sha256 ? { sha256, script } : { path, script }),
    name: process_name.slice(0, 200),
  };
}

export function fromEntry(entry: AllowedProcess, zone: Preferences['timeZone']): EntryValues {
  return {
    ...asTyped(entry),
    name: entry.name,
    reason: entry.reason ?? '',
    expires_at: entry.expires_at && !entry.expired ? dayOf(entry.expires_at, zone) : '',
    covers: entry.all_customers ? 'all' : 'customer',
    both: entry.variant === 'both',
    hidden: entry.hidden,
  };
}

export function toBody(
  { covers, both, expires_at, ...rest }: EntryValues,
  zone: Preferences['timeZone'],
): AllowBody {
  return {
    ...rest,
    all_customers: covers === 'all',
    variant: both ? 'both' : undefined,
    expires_at: expires_at ? dayEnd(expires_at, zone) : null,
  };
}

/** "/opt/backup, on files-*". */
export function describeConditions(entry: AllowedProcess): string {
  const { path, sha256, signer, script, command_line, hostname, user, children } = entry;
  const hash =
    sha256 &&
    `hash ${sha256.slice(0, 12)}…${children.length > 0 ? ` and ${children.length} more` : ''}`;
  const parts = [
    path,
    hash,
    signer && `signed by ${signer}`,
    script && `running ${script}`,
    command_line && `as "${command_line}"`,
    hostname && `on ${hostname}`,
    user && `by ${user}`,
  ];
  return printable(parts.filter(Boolean).join(', '));
}
