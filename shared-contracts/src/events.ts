/** The feed of all that happens to alerts, incidents and commands. */
import { z } from 'zod';
import { alertEvent } from './alerts';
import { commandState } from './commands';
import { entityId, pagingQuery, scopeQuery, timestamp } from './envelope';
import { incidentEvent } from './incidents';

const alertChange = z.enum([
  'opened',
  'updated',
  'severity_raised',
  'split',
  ...alertEvent.shape.kind.options,
]);
const incidentChange = z.enum([
  'opened',
  'spreading',
  'updated',
  'merged_away',
  ...incidentEvent.shape.kind.options,
]);
const commandChange = z.enum(['sent', ...commandState.exclude(['pending']).options]);

export type AlertEventType = `alert.${z.infer<typeof alertChange>}`;
export type IncidentEventType = `incident.${z.infer<typeof incidentChange>}`;
export type CommandEventType = `command.${z.infer<typeof commandChange>}`;
export type FeedEventType = AlertEventType | IncidentEventType | CommandEventType;

const TYPES = [
  ...alertChange.options.map((change) => `alert.${change}`),
  ...incidentChange.options.map((change) => `incident.${change}`),
  ...commandChange.options.map((change) => `command.${change}`),
];

export const feedEvent = z.object({
  /** The same in every scope, and in every push of the event. */
  id: entityId,
  cursor: z.string().describe('Give it as `after`, with the same organization and scope'),
  type: z.string().describe(`One of ${TYPES.join(', ')}. A later release may add types`),
  organization_id: entityId,
  /** By the server's clock. */
  at: timestamp,
  /** Null for what followed by itself. */
  actor_name: z.string().nullable(),
  /** What happened, as a sentence, where the type and the data do not say it all. */
  description: z.string().nullable(),
  note: z.string().nullable(),
  data: z
    .record(z.string(), z.unknown())
    .describe('The alert group, the incident or the command, as the change left it'),
});
export type FeedEvent = z.infer<typeof feedEvent>;

export const feedQuery = scopeQuery.extend({
  after: z
    .string()
    .max(200)
    .optional()
    .describe(
      'The cursor of the last event that was read. Without it, the feed is read from its start. If retention has removed a later event, the answer is 410',
    ),
  per_page: pagingQuery.shape.per_page,
});
