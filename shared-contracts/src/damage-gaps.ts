import type { DamageGap } from './damage';
import type { GapCause } from './damage-report';

const SENTENCES = {
  writer_unknown:
    'The host could not tell which process changed some files, so the list may lack files and may hold the work of other programs.',
  history_full: 'More files changed before the alert than the host could remember.',
  too_many_files: 'The attack changed more files than the host names.',
  excluded: 'Excluded files and folders are not watched',
  coverage_lost: 'Coverage was lost during the attack',
  started_late: 'The attack may have begun before the agent was watching.',
  unfinished: 'The attack may still be under way: the agent has not reported its end.',
  scored_only:
    'The alert names only the files that raised it, because the agent was too old to name the others. Upgrade the agent.',
};

export type GapCode = keyof typeof SENTENCES;

function sentenceOf({ cause, detail }: GapCause): string {
  const known = Object.hasOwn(SENTENCES, cause) ? SENTENCES[cause as GapCode] : undefined;
  const sentence = known ?? `The agent reports a gap (${cause})`;
  return `${detail ? `${sentence}: ${detail}` : sentence}`.replace(/\.?$/, '.');
}

/** The same sentences in the API, on the screen and in the export. */
export function reasonsOf(gap: Omit<DamageGap, 'reasons'>): string[] {
  const { unnamed_files, disk_overwritten, coverage_problems, dropped_reports } = gap;
  const isStillLost = ({ cause, detail = '' }: GapCause): boolean =>
    cause === 'coverage_lost' && coverage_problems.includes(detail);
  return [
    unnamed_files > 0 &&
      `Files that were counted, but not named: ${unnamed_files.toLocaleString('en')}.`,
    disk_overwritten && 'A disk was written to directly, so any file on it may be lost.',
    dropped_reports > 0 &&
      `Reports that the agent had to drop: ${dropped_reports.toLocaleString('en')}.`,
    gap.monitor_only &&
      'It has no agent, and its logs show only the changes that they are set to record.',
    ...coverage_problems.map((cause) => `Coverage is lost: ${cause}`),
    ...gap.causes.filter((cause) => !isStillLost(cause)).map(sentenceOf),
  ].filter((reason) => reason !== false);
}

/** An export's file name, without its extension. The file outlives the screen, and its warning. */
export function listNameOf(gaps: DamageGap[]): string {
  return gaps.length > 0 ? 'files-to-restore-incomplete' : 'files-to-restore';
}
