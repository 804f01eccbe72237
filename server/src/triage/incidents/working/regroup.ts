/** Merging and splitting by hand. */
import type { Incident, splitBody } from '@redoubt/shared-contracts/incidents';
import { sql } from 'kysely';
import type { z } from 'zod';
import { among } from '../../../core/database/queries';
import { ApiError, conflict } from '../../../core/http/api-error';
import { ofIncident } from '../reading/hosts';
import { present, readIncident, type NamedIncident } from '../reading/named';
import { refreshIncidents } from '../refresh';
import { addEvents, mergeIncidents, openIncidents, readIncidents, updateIncident } from '../store';
import { counted } from '../../wording';
import { auditChange, record, requireOpen, type Change } from './change';

export async function merge(change: Change, ids: string[]): Promise<void> {
  const { services, tx, incident, scope, at } = change;
  const { organization_id, organization_name } = incident;
  const named = await readIncidents(tx, organization_id, ids);
  if (named.length < new Set(ids).size)
    throw new ApiError(
      404,
      `One of the incidents was not found at ${organization_name}. Only one customer's can be merged.`,
    );
  const others = new Map<string, NamedIncident>();
  for (const key of named) {
    const other = await readIncident(tx, key);
    if (other.id !== incident.id) others.set(other.id, other);
  }
  if (!others.size) return;
  [incident, ...others.values()].forEach(requireOpen);
  await mergeIncidents(tx, incident, [...others.values()], { at, actor_name: scope.actor.name });
  await auditChange(change, 'merged', { merged: [...others.values()].map(({ number }) => number) });
  services.live.hint('update', 'incident', organization_id, [...others.keys()]);
}

/** Gives the new incident. It is as far along as the one that it leaves, and never joins that again by itself. */
export async function split(
  change: Change,
  { agent_ids = [], alert_ids = [] }: z.output<typeof splitBody>,
): Promise<Incident> {
  const { services, tx, incident, scope, at } = change;
  const { organization_id, number, alert_count } = incident;
  requireOpen(incident);
  const [part] = await openIncidents(tx, organization_id, 1, at);
  if (!part) throw new Error('No incident was opened');
  const moved = await tx
    .updateTable('incident_alerts')
    .set({ incident_id: part.id })
    .where(ofIncident(incident))
    .where(sql<boolean>`(${among('agent_id', agent_ids)} or ${among('group_id', alert_ids)})`)
    .returning('group_id')
    .execute();
  if (!moved.length)
    throw conflict('nothing_to_split', `None of those alerts is in incident #${number} any more.`);
  if (moved.length === alert_count)
    throw conflict('nothing_left', `Leave at least one alert in incident #${number}.`);

  const { splits, owner_id, owner_name } = incident;
  await updateIncident(tx, incident, { splits: [...splits, -part.number] });
  await updateIncident(tx, part, { splits: [...splits, part.number], owner_id, owner_name });
  await refreshIncidents(services, tx, organization_id, [part.id]);
  const made = await readIncident(tx, part);
  if (incident.acknowledged_at) {
    const acknowledged_at =
      incident.acknowledged_at < made.opened_at ? made.opened_at : incident.acknowledged_at;
    const { acknowledged_severity } = incident;
    await updateIncident(tx, part, { acknowledged_at, acknowledged_severity });
    await refreshIncidents(services, tx, organization_id, [part.id]);
  }
  const alerts = counted(moved.length, 'alert');
  await record(change, 'split', `Split ${alerts} off, as #${part.number}.`);
  const description = `Split ${alerts} off #${number}.`;
  await addEvents(tx, [[part, { kind: 'split', at, actor_name: scope.actor.name, description }]]);
  return present(await readIncident(tx, part));
}
