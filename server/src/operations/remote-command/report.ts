/** What `redoubt remote` prints. */
import type { Release, ReleaseChange } from '@redoubt/shared-contracts/releases';
import { printable } from '../../core/escape';
import { asTable } from '../command-line/table';

const MAX_NAMED = 10;
const RELOAD = 'Open tabs are offered a reload.';

function namesOf(organizations: { name: string }[]): string {
  const named = organizations.slice(0, MAX_NAMED).map(({ name }) => printable(name));
  const rest = organizations.length - named.length;
  return `${named.join(', ') || 'deleted organizations only'}${rest ? ` and ${rest} more` : ''}`;
}

function linesOf({ name, previous, current, staged, withdrawn }: ReleaseChange): string[] {
  const ended = withdrawn ? [`${name} ${withdrawn} is no longer staged.`] : [];
  if (previous !== current) {
    const replaced = previous ? `, in place of ${previous}` : '';
    const outcome = current
      ? `${name} ${current} is in use${replaced}. ${RELOAD}`
      : `${name} ${previous} is withdrawn. It replaced no other release.`;
    return [outcome, ...ended];
  }
  if (staged) {
    const others = current ? `Everyone else has ${current}.` : 'Nobody else has this remote.';
    const where = namesOf(staged.organizations);
    return [`${name} ${staged.version} is staged for ${where}. ${others}`, ...ended];
  }
  if (!withdrawn) return [`${name} ${current} is in use already.`];
  return [...ended, current ? `Everyone has ${current}.` : 'Nobody has this remote now.'];
}

export function printChange(change: ReleaseChange): void {
  console.log(linesOf(change).join('\n'));
  for (const warning of change.warnings ?? []) console.error(`Warning: ${printable(warning)}`);
}

/** A server from before staging sends none of these fields. */
function notesOf({ name, version, staged_for, failures, warnings }: Partial<Release>): string[] {
  const { load = 0, render = 0 } = failures ?? {};
  return [
    ...(staged_for ? [`Staged for ${namesOf(staged_for)}.`] : []),
    ...(load + render > 0 ? [`Failures: ${load} at loading, ${render} at rendering.`] : []),
    ...(warnings ?? []).map((warning) => printable(warning)),
  ].map((note) => `${name} ${version}: ${note}`);
}

export function asList(releases: Release[]): string {
  const rows = releases.map(
    ({ name, version, current, staged_for, misfit, published_at, published_by }) => [
      name,
      version,
      (current && 'in use') || (staged_for ? 'staged' : ''),
      [published_at ? `${published_at} by ${published_by}` : 'bundled', misfit]
        .filter(Boolean)
        .join('. '),
    ],
  );
  const table = asTable([['REMOTE', 'VERSION', 'STATE', 'PUBLISHED'], ...rows]);
  const notes = releases.flatMap(notesOf);
  return [table, ...(notes.length ? ['', ...notes] : [])].join('\n');
}
