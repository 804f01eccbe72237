import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { RULES, SIGNALS } from './catalogue';
import { originOf, touchedFile, type Evidence } from './signal';

const ACTIONS = {
  'file.created': 'changed',
  'file.modified': 'changed',
  'file.renamed': 'renamed',
  'file.deleted': 'deleted',
} as const;

/**
 * What an event on a decoy shows, given what it would have shown on any other file. People do tidy
 * decoys away, or catch them in a search and replace, and a mirror removes those that its source
 * lacks. Only harm to the content is decisive.
 */
export function onDecoy(event: FileEvent, usual: Evidence | undefined): Evidence | undefined {
  if (usual && usual.rule !== RULES.deletion && usual.file?.action !== 'renamed') {
    return { ...usual, signals: [...usual.signals, SIGNALS.decoyDamaged] };
  }
  if (usual && event.kind !== 'file.deleted')
    return { ...usual, signals: [...usual.signals, SIGNALS.decoyTouched] };
  if (event.kind === 'file.created') return undefined;
  return {
    ...originOf(event),
    subject: event.path,
    rule: RULES.decoy,
    lastDeletionAt: usual?.lastDeletionAt,
    signals: [event.kind === 'file.modified' ? SIGNALS.decoyTouched : SIGNALS.decoyRemoved],
    file: touchedFile(event, ACTIONS[event.kind], 'after' in event ? event.after : undefined),
  };
}
