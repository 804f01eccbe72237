import {
  attribution,
  severity,
  type FileAction,
  type Finding,
  type Severity,
} from '@redoubt/shared-contracts/findings';
import type { Row } from '../../core/database/tables';
import { isKnown, processName } from '../../fleet/process-names';

/** The columns of a group that follow from its findings alone. */
export type Tally = Pick<
  Row<'alert_groups'>,
  | 'severity'
  | 'rule_id'
  | 'rule_title'
  | 'rule_technique'
  | 'process_name'
  | 'process_path'
  | 'attribution'
  | 'process'
  | 'remote_client'
  | 'folder'
  | 'file_action'
  | 'response'
  | 'count'
  | 'file_count'
  | 'min_severity'
  | 'min_file_count'
  | 'max_file_count'
  | 'was_stopped'
  | 'last_withheld_at'
  | 'started_ms'
  | 'ended_ms'
  | 'first_seen'
  | 'last_seen'
>;

/** A mix of actions gets the word that is true of them all. */
function commonAction(actions: FileAction[]): FileAction {
  const [first = 'changed'] = actions;
  return actions.every((action) => action === first) ? first : 'changed';
}

function latest(one: Date | null, other: Date | null): Date | null {
  return !one || (other && other > one) ? other : one;
}

export function tallyOf(finding: Finding, receivedAt: Date): Tally {
  const { process, rule, response } = finding;
  const known = isKnown(process);
  const { attribution, parents, ...details } = process;
  return {
    severity: finding.severity,
    rule_id: rule.id,
    rule_title: rule.title,
    rule_technique: rule.technique ?? null,
    process_name: processName(process),
    process_path: (known && process.path) || null,
    attribution: known ? attribution : 'unknown',
    process: known ? details : {},
    remote_client: finding.remote_client ?? null,
    folder: finding.folder || null,
    file_action: commonAction(finding.files.map((file) => file.action)),
    response,
    count: 1,
    file_count: finding.file_count,
    min_severity: finding.severity,
    min_file_count: finding.file_count,
    max_file_count: finding.file_count,
    was_stopped: response.action === 'suspended' || response.action === 'killed',
    last_withheld_at: response.withheld ? receivedAt : null,
    started_ms: Date.parse(finding.started_at),
    ended_ms: Date.parse(finding.ended_at),
    first_seen: receivedAt,
    last_seen: receivedAt,
  };
}

/** The rule is that of the worst finding, and the process that of the latest finding with the most certain attribution. */
export function combine(earlier: Tally, later: Tally): Tally {
  const weight = (level: Severity): number => severity.options.indexOf(level);
  const doubt = (tally: Tally): number => attribution.options.indexOf(tally.attribution);
  const worst = weight(later.severity) > weight(earlier.severity) ? later : earlier;
  const mildest = weight(later.min_severity) < weight(earlier.min_severity) ? later : earlier;
  const surest = doubt(later) <= doubt(earlier) ? later : earlier;
  const withFiles = [earlier, later].filter((tally) => tally.file_count > 0);
  const folders = new Set(
    (withFiles.length ? withFiles : [earlier, later]).map((tally) => tally.folder),
  );
  return {
    severity: worst.severity,
    rule_id: worst.rule_id,
    rule_title: worst.rule_title,
    rule_technique: worst.rule_technique,
    process_name: surest.process_name,
    process_path: surest.process_path,
    attribution: surest.attribution,
    process: surest.process,
    remote_client: surest.remote_client,
    folder: folders.size === 1 ? ([...folders][0] ?? null) : null,
    file_action: commonAction(withFiles.map((tally) => tally.file_action)),
    // The latest, because "suspended" would mislead once the program is at work again.
    response: later.response,
    count: earlier.count + later.count,
    file_count: earlier.file_count + later.file_count,
    min_severity: mildest.min_severity,
    min_file_count: Math.min(earlier.min_file_count, later.min_file_count),
    max_file_count: Math.max(earlier.max_file_count, later.max_file_count),
    was_stopped: earlier.was_stopped || later.was_stopped,
    last_withheld_at: latest(earlier.last_withheld_at, later.last_withheld_at),
    started_ms: Math.min(earlier.started_ms, later.started_ms),
    ended_ms: Math.max(earlier.ended_ms, later.ended_ms),
    first_seen: earlier.first_seen,
    last_seen: later.last_seen > earlier.last_seen ? later.last_seen : earlier.last_seen,
  };
}
