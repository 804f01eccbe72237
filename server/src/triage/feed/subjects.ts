/** Turns the copy of a row that an event holds into what the API answers for that row. */
import { alertGroup, type AlertGroup } from '@redoubt/shared-contracts/alerts';
import { command, type Command } from '@redoubt/shared-contracts/commands';
import { incident, type Incident } from '@redoubt/shared-contracts/incidents';
import type { Row } from '../../core/database/tables';
import { present as presentCommand } from '../../fleet/commands/list';
import { present as presentAlert } from '../alerts/queue';
import { present as presentIncident, type NamedIncident } from '../incidents/named';

export type StoredEvent = Row<'feed_events'> & { position: number };

export type FeedIncident = Omit<Incident, 'state'> &
  Pick<NamedIncident, 'state'> & { merged_into?: string };

export type Subject =
  | { kind: 'alert'; data: AlertGroup }
  | { kind: 'incident'; data: FeedIncident }
  | { kind: 'command'; data: Command };

/** They drop what the API does not show, and let a copy from an earlier release lack a newer field. */
const SHOWN = {
  alert: alertGroup.partial(),
  incident: incident.partial(),
  command: command.partial(),
};

const TIME_COLUMN = /_(at|seen)$/;

function rowOf<Columns>({ id, ...columns }: StoredEvent['subject']): Columns {
  const entries = Object.entries(columns).map(([name, value]) => [
    name,
    typeof value === 'string' && TIME_COLUMN.test(name) ? new Date(value) : value,
  ]);
  return { ...Object.fromEntries(entries), id, entity_id: id } as Columns;
}

function incidentOf(row: NamedIncident): FeedIncident {
  const { merged_into } = row;
  const shown = SHOWN.incident.parse(
    presentIncident(merged_into ? { ...row, state: 'closed' } : row),
  );
  const merged = merged_into && { state: 'merged', merged_into, due_for: null, due_at: null };
  return { ...shown, ...merged } as FeedIncident;
}

export function subjectOf({ type, subject }: StoredEvent): Subject {
  if (type.startsWith('alert.'))
    return { kind: 'alert', data: SHOWN.alert.parse(presentAlert(rowOf(subject))) as AlertGroup };
  if (type.startsWith('incident.')) return { kind: 'incident', data: incidentOf(rowOf(subject)) };
  return { kind: 'command', data: SHOWN.command.parse(presentCommand(rowOf(subject))) as Command };
}
