import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import type {
  IncidentDetails,
  IncidentEvent,
  IncidentHostDetails,
} from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { isoOrNull } from '../../../core/time';
import { nextEscalation } from '../../notifications/incidents/followers';
import { leadUpOf } from '../lead-up';
import type { IncidentKey } from '../store';
import { hostsOf, ofIncident, responsesOf } from './hosts';
import { reasonsOf } from './indicators';
import { present, type NamedIncident } from './named';

async function historyOf(
  tx: Queries,
  incident: IncidentKey,
  limit: number | null,
): Promise<IncidentEvent[]> {
  const events = await tx
    .selectFrom('incident_events')
    .select(['serial', 'at', 'kind', 'actor_name', 'description', 'note'])
    .where(ofIncident(incident))
    .orderBy('at', 'desc')
    .orderBy('serial', 'desc')
    .limit(limit)
    .execute();
  return events.map(({ serial, at, ...event }) => ({
    ...event,
    entity_id: String(serial),
    at: at.toISOString(),
  }));
}

export async function detailsOf(
  tx: Queries,
  incident: NamedIncident,
  now: Date,
  maxEvents: number | null = INCIDENT_LIMITS.history,
): Promise<IncidentDetails> {
  return {
    ...present(incident),
    ...(await leadUpOf(tx, incident)),
    reasons: await reasonsOf(tx, incident),
    hosts: await hostsOf(tx, incident, now),
    responses: await responsesOf(tx, incident, now),
    escalates_at: incident.state === 'new' ? isoOrNull(await nextEscalation(tx, incident)) : null,
    history: await historyOf(tx, incident, maxEvents),
  };
}

export async function hostDetailsOf(
  tx: Queries,
  incident: IncidentKey,
  agentId: string,
): Promise<IncidentHostDetails> {
  const alerts = await tx
    .selectFrom('incident_alerts as m')
    .innerJoin('alert_groups as g', (join) =>
      join.onRef('g.organization_id', '=', 'm.organization_id').onRef('g.id', '=', 'm.group_id'),
    )
    .select(['id as entity_id', 'severity', 'count', 'dismissed', 'variant', 'summary'])
    .select(['rule_id', 'rule_title', 'rule_technique', 'remote_client'])
    .select(['first_event_at', 'last_event_at'])
    .select(
      sql<FindingProcess>`(select data -> 'process' from findings
        where (organization_id, group_id) = (g.organization_id, g.id) order by position desc limit 1)`.as(
        'process',
      ),
    )
    .where('m.organization_id', '=', incident.organization_id)
    .where('incident_id', '=', incident.id)
    .where('m.agent_id', '=', agentId)
    .orderBy('first_event_at')
    .orderBy('serial')
    .limit(INCIDENT_LIMITS.alertsOfHost)
    .execute();
  return {
    reasons: await reasonsOf(tx, incident, agentId),
    alerts: alerts.map(({ rule_id, rule_title, rule_technique, ...alert }) => ({
      ...alert,
      rule: { id: rule_id, title: rule_title, technique: rule_technique ?? undefined },
      first_event_at: alert.first_event_at.toISOString(),
      last_event_at: alert.last_event_at.toISOString(),
    })),
  };
}
