/** A plan, as a person reads it in a terminal. */
import type {
  ConfigurationChange,
  ConfigurationPlan,
} from '@redoubt/shared-contracts/configuration';
import { printable } from '../../core/escape';
import { counted, listOf } from '../../triage/wording';

const SIGNS = { add: '+', change: '~', remove: '-' };

const NOUNS: Record<ConfigurationChange['kind'], string> = {
  organization: 'organization',
  customer: 'customer',
  customer_defaults: 'defaults for customers',
  person: 'person',
  settings: 'settings',
  host_group: 'host group',
  rule: 'rule',
  allow_entry: 'allow-list entry',
  channel: 'channel',
};

function shown(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(shown).join(', ')}]`;
  if (value === null || value === undefined) return '(not set)';
  if (typeof value === 'object' && 'env' in value) return `(secret from ${String(value.env)})`;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function titleOf({ action, kind, name }: ConfigurationChange): string {
  const noun = kind === 'person' && action === 'add' ? 'invitation to' : NOUNS[kind];
  return name ? `${noun} ${name}` : noun;
}

function linesOf(change: ConfigurationChange): string[] {
  const { action, fields, notes } = change;
  const details = fields
    .filter(({ field }) => action !== 'add' || field !== 'name')
    .map(
      ({ field, before, after }) =>
        `${field}: ${action === 'add' ? '' : `${shown(before)} -> `}${shown(after)}`,
    );
  return [
    `  ${SIGNS[action]} ${titleOf(change)}`,
    ...[...details, ...notes].map((line) => `      ${line}`),
  ];
}

function summaryOf(changes: ConfigurationChange[]): string {
  if (!changes.length) return 'Nothing to change.';
  const count = (wanted: ConfigurationChange['action']): string =>
    `${changes.filter(({ action }) => action === wanted).length.toLocaleString('en')} to ${wanted}`;
  return `Plan: ${count('add')}, ${count('change')}, ${count('remove')}.`;
}

function keptLines(kept: ConfigurationChange[]): string[] {
  const customers = kept.filter(({ kind }) => kind === 'customer').map(({ name }) => name);
  const others = kept
    .filter(({ kind }) => kind !== 'customer')
    .map((change) => {
      const fields = change.fields.map(({ field }) => field).join(', ');
      return `${titleOf(change)}${fields && ` (${fields})`} in ${change.organization}`;
    });
  return [
    others.length ? `Not in the file, and kept without --prune: ${listOf(others)}.` : '',
    customers.length
      ? `Not in the file, and kept without --prune-customers: ${listOf(customers)}.`
      : '',
  ].filter(Boolean);
}

export function describePlan({ changes, kept, transactions }: ConfigurationPlan): string {
  const lines = changes.flatMap((change, index) => {
    const isNext = change.organization !== changes[index - 1]?.organization;
    return [...(isNext ? [change.organization] : []), ...linesOf(change)];
  });
  if (lines.length) lines.push('');
  lines.push(...keptLines(kept), summaryOf(changes));
  if (transactions > 1) {
    lines.push(
      `It was tried in full, and will be applied in ${counted(transactions, 'part')}, so that the embedded database stays free for others.`,
    );
  }
  return lines.map(printable).join('\n');
}
