/** Tells channels of incidents. It runs with the organization's incidents locked, so each thing is told once. */
import { randomUUID } from 'node:crypto';
import { incident as incidentSchema, type Incident } from '@redoubt/shared-contracts/incidents';
import type { Insertable } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among, chunksOf } from '../../../core/database/queries';
import type { Row, Tables } from '../../../core/database/tables';
import type { IncidentChange, IncidentNews } from '../../../core/database/tables/notifications';
import { json } from '../../../core/database/text';
import type { Services } from '../../../core/services';
import {
  fetchNamed,
  present,
  readIncident,
  type NamedIncident,
} from '../../incidents/reading/named';
import { addEvents, lockIncidents } from '../../incidents/store';
import { EMPTY_BATCH } from '../items';
import { channelsInUse } from '../notify';
import { release } from '../queue';
import { threadSubject } from './message';
import { planFor, type Plan } from './plan';

/** In one transaction of the timer. */
const INCIDENTS_AT_ONCE = 50;

type Stored = Row<'incident_followers'>;

/** One that was merged has nothing left to do, which to a ticket means closed. */
function snapshotOf(row: NamedIncident, now: Date): Incident {
  const shown: NamedIncident = row.merged_into ? { ...row, state: 'closed', closed_at: now } : row;
  return incidentSchema.parse(present(shown));
}

async function withDetails(
  tx: Queries,
  row: NamedIncident,
  change: IncidentChange,
): Promise<IncidentChange> {
  if (change.type === 'merged') {
    const { id, number } = await readIncident(tx, row);
    return { ...change, merged_into: { entity_id: id, number } };
  }
  if (change.type !== 'acknowledged') return change;
  const last = await tx
    .selectFrom('incident_events')
    .select('actor_name')
    .where((eb) =>
      eb.and({ organization_id: row.organization_id, incident_id: row.id, kind: 'acknowledged' }),
    )
    .orderBy('serial', 'desc')
    .limit(1)
    .executeTakeFirst();
  return { ...change, acknowledged_by: last?.actor_name ?? null };
}

async function carryOut(
  services: Services,
  tx: Queries,
  row: NamedIncident,
  stored: Stored[],
  { followers, escalations }: Plan,
): Promise<void> {
  const now = services.now();
  const { organization_id, id: incident_id } = row;
  const incident = snapshotOf(row, now);
  const subject = stored[0]?.subject ?? threadSubject(incident);

  for (const { channel, told, changes, due, escalateAt } of followers) {
    const key = { organization_id, incident_id, channel_id: channel.id };
    const deliveries: Insertable<Tables['deliveries']>[] = [];
    for (const change of changes) {
      const about_incident: IncidentNews = {
        ...(await withDetails(tx, row, change)),
        at: now.toISOString(),
        incident,
      };
      deliveries.push({
        ...key,
        id: randomUUID(),
        owner_id: channel.organization_id,
        channel_label: channel.label,
        status: 'waiting',
        news: json({ ...EMPTY_BATCH, about_incident }),
        weight: 0,
        due_at: now,
      });
    }
    const [first] = deliveries;
    if (first) {
      await tx.insertInto('deliveries').values(deliveries).execute();
      await release(services, tx, first);
      services.live.hint('update', 'notification', channel.organization_id, []);
    }

    const earlier = stored.find(({ channel_id }) => channel_id === channel.id);
    const checkAt = Math.min(...due, escalateAt ?? Infinity);
    const progress = {
      told: json(told),
      first_delivery_id: earlier?.first_delivery_id ?? first?.id,
      escalate_at: escalateAt ? new Date(escalateAt) : null,
      check_at: Number.isFinite(checkAt) ? new Date(checkAt) : null,
    };
    await tx
      .insertInto('incident_followers')
      .values({ ...key, ...progress, subject })
      .onConflict((known) =>
        known.columns(['organization_id', 'incident_id', 'channel_id']).doUpdateSet(progress),
      )
      .execute();
  }
  const event = { kind: 'escalated', at: now, actor_name: null } as const;
  await addEvents(
    tx,
    escalations.map((description) => [row, { ...event, description }]),
  );
}

/** Takes the transaction that changed the incidents, so that neither is there without the other. */
export async function tellFollowers(
  services: Services,
  tx: Queries,
  organizationId: string,
  ids: string[],
): Promise<void> {
  const channels = await channelsInUse(tx, organizationId);
  if (!channels.length) return;
  const stored = await tx
    .selectFrom('incident_followers')
    .selectAll()
    .where('organization_id', '=', organizationId)
    .where(among('incident_id', ids))
    .execute();
  if (!stored.length && !channels.some(({ follows }) => follows === 'incidents')) return;

  const own = tx.selectFrom('incidents').where('organization_id', '=', organizationId);
  for (const row of await fetchNamed(own.where(among('id', ids)).orderBy('number'))) {
    const its = stored.filter(({ incident_id }) => incident_id === row.id);
    const told = new Map(its.map((each) => [each.channel_id, each.told]));
    await carryOut(services, tx, row, its, planFor(row, channels, told, services.now().getTime()));
  }
}

async function tellOfDue(services: Services, organizationId: string, ids: string[]): Promise<void> {
  await services.database.scoped([organizationId], async (tx) => {
    await lockIncidents(tx, organizationId);
    // A channel that is paused or gone is not planned for, and would otherwise stay due.
    await tx
      .updateTable('incident_followers')
      .set({ check_at: null, escalate_at: null })
      .where('organization_id', '=', organizationId)
      .where(among('incident_id', ids))
      .execute();
    await tellFollowers(services, tx, organizationId, ids);
    services.live.hint('update', 'incident', organizationId, ids);
  });
}

/** Tells what time alone brings: gathered spread, missed targets and escalations. */
export async function tellDueFollowers(services: Services): Promise<void> {
  const due = await services.database.unscoped
    .selectFrom('incident_followers')
    .select(({ fn }) => [
      'organization_id',
      fn.agg<string[]>('array_agg', ['incident_id']).distinct().as('ids'),
    ])
    .where('check_at', '<=', services.now())
    .groupBy('organization_id')
    .orderBy(({ fn }) => fn.countAll())
    .execute();
  for (const { organization_id, ids } of due)
    for (const chunk of chunksOf(ids, INCIDENTS_AT_ONCE))
      await tellOfDue(services, organization_id, chunk).catch((err: unknown) =>
        services.log.warn({ err, organization_id }, 'Channels could not be told of incidents'),
      );
}
