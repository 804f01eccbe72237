/** An incident is closed exactly while all of its alerts are dismissed. So closing it dismisses them. */
import { variant } from '@redoubt/shared-contracts/findings';
import type {
  ClosedIncident,
  closeIncidentBody,
  Incident,
} from '@redoubt/shared-contracts/incidents';
import { TRIAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import type { z } from 'zod';
import type { Queries } from '../../../core/database/database';
import { chunksOf } from '../../../core/database/queries';
import { conflict, type ApiError } from '../../../core/http/api-error';
import type { Services } from '../../../core/services';
import { SECOND } from '../../../core/time';
import type { Scope } from '../../../identity/access/scope';
import type { GroupRow } from '../../alerts/groups';
import type { Queue } from '../../alerts/queue';
import { dismissGroups, reopenGroups } from '../../alerts/triage';
import { catchUp } from '../joining/worker';
import { fromIncident } from '../reading/list';
import { updateIncident, type IncidentKey, type IncidentRow } from '../store';
import { auditChange, changeIncident, record } from './change';

/** Shorter than a proxy's timeout. */
const MAX_WAIT = 20 * SECOND;

type Alert = Pick<GroupRow, 'id' | 'variant' | 'count' | 'dismissed' | 'dismissed_at'>;

function alertsOf(tx: Queries, { organization_id, id }: IncidentKey): Promise<Alert[]> {
  const members = tx
    .selectFrom('incident_alerts')
    .select('group_id')
    .where((eb) => eb.and({ organization_id, incident_id: id }));
  return tx
    .selectFrom('alert_groups')
    .select(['id', 'variant', 'count', 'dismissed', 'dismissed_at'])
    .where('organization_id', '=', organization_id)
    .where('id', 'in', members)
    .execute();
}

/** In short transactions. If it is cut short, the same call does the rest. */
async function inBatches(
  services: Services,
  scope: Scope,
  { organization_id }: IncidentKey,
  alerts: Alert[],
  act: (queue: Queue, ids: string[]) => Promise<{ entity_ids: string[] }>,
): Promise<string[]> {
  const changed: string[] = [];
  for (const name of variant.options) {
    const queue = { ...scope, organizationIds: [organization_id], variant: name };
    const ids = alerts.filter((alert) => alert.variant === name).map(({ id }) => id);
    for (const batch of chunksOf(ids, TRIAGE_LIMITS.perCall))
      changed.push(...(await act(queue, batch)).entity_ids);
  }
  await catchUp(services, [organization_id], MAX_WAIT);
  return changed;
}

function closedAlready({ closed_by, number }: IncidentRow): ApiError {
  return conflict('incident_closed', `${closed_by} has closed incident #${number} already.`);
}

export async function closeIncident(
  services: Services,
  scope: Scope,
  id: string,
  { verdict, note, seen_counts }: z.output<typeof closeIncidentBody>,
): Promise<ClosedIncident> {
  const { result } = await changeIncident(services, scope, id, async (change) => {
    const { tx, incident } = change;
    if (incident.state === 'closed') throw closedAlready(incident);
    // It takes the place of the verdict that would follow from the alerts.
    await updateIncident(tx, incident, { verdict });
    if (note) await record(change, 'noted', 'Added a note.', { note });
    return {
      key: incident,
      open: (await alertsOf(tx, incident)).filter(({ dismissed }) => !dismissed),
    };
  });
  const { key, open } = result;
  const counts = seen_counts ?? Object.fromEntries(open.map((alert) => [alert.id, alert.count]));
  const seen = open.filter((alert) => counts[alert.id]);

  // One time for all, by which reopening finds them.
  const at = services.now();
  const alert_ids = await inBatches(services, scope, key, seen, (queue, entity_ids) =>
    dismissGroups({ ...services, now: () => at }, queue, {
      entity_ids,
      verdict,
      seen_counts: Object.fromEntries(entity_ids.map((each) => [each, counts[each]!])),
    }),
  );

  const { incident } = await changeIncident(services, scope, id, async (change) => {
    const { tx, incident } = change;
    if (incident.state !== 'closed') return updateIncident(tx, incident, { verdict: null });
    if (!alert_ids.length) throw closedAlready(incident);
    await auditChange(change, 'closed', { verdict });
  });
  const unseen = open.filter((alert) => alert.count > (counts[alert.id] ?? 0)).length;
  return { incident, alert_ids, unseen: Math.max(unseen, incident.open_alert_count) };
}

export async function reopenIncident(
  services: Services,
  scope: Scope,
  id: string,
  alertIds: string[] | undefined,
): Promise<Incident> {
  const named = alertIds && new Set(alertIds);
  const { key, alerts } = await fromIncident(services, scope, id, async (tx, incident) => ({
    key: incident,
    alerts: (await alertsOf(tx, incident)).filter(({ id, dismissed_at }) =>
      named
        ? named.has(id)
        : !!dismissed_at && dismissed_at.getTime() === incident.closed_at?.getTime(),
    ),
  }));
  const reopened = await inBatches(services, scope, key, alerts, (queue, ids) =>
    reopenGroups(services, queue, ids),
  );
  const { incident } = await changeIncident(services, scope, id, async (change) => {
    if (reopened.length) await auditChange(change, 'reopened', { alerts: reopened.length });
  });
  return incident;
}
