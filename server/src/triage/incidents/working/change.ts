/** The frame of every change that a person makes to an incident. */
import type { Incident } from '@redoubt/shared-contracts/incidents';
import { audit } from '../../../core/audit/audit';
import type { Queries } from '../../../core/database/database';
import { conflict } from '../../../core/http/api-error';
import type { Services } from '../../../core/services';
import type { Scope } from '../../../identity/access/scope';
import { locate } from '../reading/list';
import { present, readIncident, type NamedIncident } from '../reading/named';
import { refreshIncidents } from '../refresh';
import {
  addEvents,
  lockIncidents,
  updateIncident,
  type IncidentKey,
  type NewEvent,
} from '../store';

type Kind = Exclude<NewEvent['kind'], 'contained' | 'uncontained' | 'escalated'>;

export interface Change {
  services: Services;
  /** Narrowed to the incident's organization. */
  scope: Scope;
  tx: Queries;
  incident: NamedIncident;
  at: Date;
}

/** Runs with the organization's incidents locked. Gives the work's result, and the incident as it is afterwards. */
export async function changeIncident<Result>(
  services: Services,
  given: Scope,
  id: string,
  work: (change: Change) => Promise<Result>,
): Promise<{ result: Result; incident: Incident }> {
  const key = await locate(services, given, id);
  const scope = { ...given, organizationIds: [key.organization_id] };
  return services.database.scoped(scope.organizationIds, async (tx) => {
    await lockIncidents(tx, key.organization_id);
    const incident = await readIncident(tx, key);
    const result = await work({ services, scope, tx, incident, at: services.now() });
    await refreshIncidents(services, tx, key.organization_id, [incident.id]);
    return { result, incident: present(await readIncident(tx, key)) };
  });
}

export function auditChange(
  { tx, scope, incident, at }: Change,
  kind: Kind,
  after: object = {},
  before?: object,
): Promise<void> {
  return audit(tx, incident.organization_id, {
    action: `incident.${kind}`,
    actor: scope.actor,
    at,
    targetId: incident.id,
    before,
    after: { name: `Incident #${incident.number}`, ...after },
  });
}

/** In the incident's history, and in the audit trail. */
export async function record(
  change: Change,
  kind: Kind,
  description: string,
  { note, key = change.incident }: { note?: string; key?: IncidentKey } = {},
): Promise<void> {
  const { tx, scope, at } = change;
  await addEvents(tx, [[key, { kind, at, actor_name: scope.actor.name, description, note }]]);
  await auditChange(change, kind, { description, note });
}

export function requireOpen({
  number,
  state,
  closed_by,
}: Pick<NamedIncident, 'number' | 'state' | 'closed_by'>): void {
  if (state !== 'closed') return;
  throw conflict(
    'incident_closed',
    `${closed_by} has closed incident #${number}. Reopen it first.`,
  );
}

/** Whoever acts on an incident has seen it. The time of the first acknowledgement stays. */
export async function acknowledge(change: Change): Promise<void> {
  const { tx, incident, at } = change;
  if (incident.state !== 'new') return;
  await updateIncident(tx, incident, {
    acknowledged_at: incident.acknowledged_at ?? at,
    acknowledged_severity: incident.severity,
  });
  await record(change, 'acknowledged', 'Acknowledged it.');
}
