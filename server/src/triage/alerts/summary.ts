import { clientName } from '@redoubt/shared-contracts/alert-labels';
import type { FileAction } from '@redoubt/shared-contracts/findings';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time';
import { scriptName } from '../../fleet/process-names';
import type { Tally } from './tally';
import { counted } from '../wording';

const VERBS: Record<FileAction, string> = {
  rewritten: 'rewrote',
  replaced: 'replaced',
  renamed: 'renamed',
  created: 'created',
  deleted: 'deleted',
  truncated: 'truncated',
  zeroed: 'zeroed',
  changed: 'changed',
};

const OUTCOMES = {
  none: '',
  suspended: '; suspended',
  killed: '; killed',
  failed: '; could not be stopped',
};

function duration(milliseconds: number): string {
  const inUnits = (unit: number): number => Math.round(milliseconds / unit);
  if (milliseconds < SECOND) return 'in under 1 s';
  if (milliseconds < 2 * MINUTE) return `in ${inUnits(SECOND)} s`;
  if (milliseconds < 2 * HOUR) return `over ${inUnits(MINUTE)} min`;
  if (milliseconds < 2 * DAY) return `over ${inUnits(HOUR)} h`;
  return `over ${inUnits(DAY)} days`;
}

/**
 * "Probably openssl rewrote 14 files in /srv/docs in 2 s". A guess reads as one.
 * The search finds a file server's client by its place in this sentence.
 */
export function summarise(tally: Tally): string {
  const { process_name, file_count, folder, remote_client } = tally;
  const { script } = tally.process;
  const isAgainstPolicy = tally.rule_id.startsWith('script-policy.') && !!script;
  const name = isAgainstPolicy ? process_name : (scriptName(tally.process) ?? process_name);
  const program = {
    certain: name,
    probable: `Probably ${name}`,
    unknown: 'An unknown process',
  }[tally.attribution];
  const subject = remote_client ? clientName(remote_client) : program;
  const through = remote_client && tally.attribution === 'certain' ? ` through ${name}` : '';
  const outcome = through + OUTCOMES[tally.response.action];
  if (isAgainstPolicy) {
    return `${subject} started ${script}, against the rule "${tally.rule_title}"${outcome}`;
  }
  if (file_count === 0) return `${subject} set off the rule "${tally.rule_title}"${outcome}`;

  const files = counted(file_count, 'file');
  const where = folder ? ` in ${folder}` : '';
  const howFast = file_count > 1 ? ` ${duration(tally.ended_ms - tally.started_ms)}` : '';
  return `${subject} ${VERBS[tally.file_action]} ${files}${where}${howFast}${outcome}`;
}
