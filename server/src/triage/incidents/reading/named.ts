/** An incident with the names of its customer and its first host, and as the API gives it. */
import { incidentState, type Incident } from '@redoubt/shared-contracts/incidents';
import { sql, type SelectQueryBuilder } from 'kysely';
import { contentRevision } from '../../../core/audit/edit-conflict';
import type { Queries } from '../../../core/database/database';
import type { Tables } from '../../../core/database/tables';
import { shownName } from '../../../core/hosts/names';
import { notFound } from '../../../core/http/api-error';
import { isoOrNull } from '../../../core/time';
import { counted } from '../../wording';
import type { IncidentKey, IncidentRow } from '../store';

export type Incidents = SelectQueryBuilder<Tables, 'incidents', object>;
export type NamedIncident = IncidentRow & Pick<Incident, 'organization_name' | 'first_host'>;

export const CUSTOMER = sql<string>`(select name from organizations where id = incidents.organization_id)`;
export const FIRST_HOST = sql<string>`(select ${shownName} from agents
  where (agents.organization_id, agents.id) = (incidents.organization_id, first_agent_id))`;

export function fetchNamed(incidents: Incidents): Promise<NamedIncident[]> {
  return incidents
    .selectAll()
    .select([CUSTOMER.as('organization_name'), FIRST_HOST.as('first_host')])
    .execute();
}

export function summaryRevision({ summary }: IncidentRow): number {
  return contentRevision(summary);
}

export function titleOf({
  program,
  host_count,
  first_host,
}: Pick<NamedIncident, 'program' | 'host_count' | 'first_host'>): string {
  return `${program} on ${host_count === 1 ? first_host : counted(host_count, 'host')}`;
}

export function present(row: NamedIncident): Incident {
  const { closed_at, acknowledged_at, contained_at } = row;
  const pending = acknowledged_at ? (contained_at ? null : 'contain') : 'acknowledge';
  const due_for = closed_at ? null : pending;
  return {
    ...row,
    entity_id: row.id,
    state: incidentState.parse(row.state),
    title: titleOf(row),
    first_event_at: row.first_event_at.toISOString(),
    last_event_at: row.last_event_at.toISOString(),
    opened_at: row.opened_at.toISOString(),
    acknowledged_at: isoOrNull(acknowledged_at),
    contained_at: isoOrNull(contained_at),
    closed_at: isoOrNull(closed_at),
    acknowledge_due_at: row.acknowledge_due_at.toISOString(),
    contain_due_at: row.contain_due_at.toISOString(),
    due_for,
    due_at: due_for && row[`${due_for}_due_at`].toISOString(),
    summary_at: isoOrNull(row.summary_at),
    revision: summaryRevision(row),
  };
}

/** One that was merged leads to the incident that has its alerts now. */
export async function readIncident(
  tx: Queries,
  { organization_id, id }: IncidentKey,
): Promise<NamedIncident> {
  const own = tx.selectFrom('incidents').where('organization_id', '=', organization_id);
  const [row] = await fetchNamed(own.where('id', '=', id));
  if (!row) throw notFound('The incident');
  return row.merged_into ? readIncident(tx, { organization_id, id: row.merged_into }) : row;
}
