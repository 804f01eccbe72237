/** Tells channels of incidents. It runs with the organization's incidents locked, so each thing is told once. */
import { randomUUID } from 'node:crypto';
import { incident as incidentSchema, type Incident } from '@redoubt/shared-contracts/incidents';
import { sql, type Insertable } from 'kysely';
import type { Queries } from '../../../core/database/database';
import { among, chunksOf } from '../../../core/database/queries';
import type { Row, Tables } from '../../../core/database/tables';
import type {
  IncidentChange,
  NotificationBatch,
} from '../../../core/database/tables/notifications';
import { json } from '../../../core/database/text';
import type { Services } from '../../../core/services';
import { fetchNamed, present, readIncident, type NamedIncident } from '../named';
import { addEvents, lockIncidents, type IncidentKey, type NewEvent } from '../store';
import { EMPTY_BATCH } from '../../notifications/items';
import { channelsInUse } from '../../notifications/notify';
import { releaseNext } from '../../notifications/queue';
import { threadSubject } from '../../notifications/incident-wording';
import { planFor, type Plan } from './plan';

/** In one transaction of the timer. */
const INCIDENTS_AT_ONCE = 20;

type Stored = Row<'incident_followers'>;

interface Writes {
  deliveries: Insertable<Tables['deliveries']>[];
  followers: Insertable<Tables['incident_followers']>[];
  events: [IncidentKey, NewEvent][];
}

/** One that was merged has nothing left to do, which to a ticket means closed. */
function snapshotOf(row: NamedIncident, now: Date): Incident {
  const shown: NamedIncident = row.merged_into ? { ...row, state: 'closed', closed_at: now } : row;
  return incidentSchema.parse(present(shown));
}

/** What is read once for all channels, and only if one is told of it. */
async function detailsOf(
  tx: Queries,
  row: NamedIncident,
  { followers }: Plan,
): Promise<Partial<Record<IncidentChange['type'], Partial<IncidentChange>>>> {
  const types = new Set(followers.flatMap(({ changes }) => changes.map(({ type }) => type)));
  if (types.has('merged')) {
    const { id, number } = await readIncident(tx, row);
    return { merged: { merged_into: { entity_id: id, number } } };
  }
  if (!types.has('acknowledged')) return {};
  const last = await tx
    .selectFrom('incident_events')
    .select('actor_name')
    .where((eb) =>
      eb.and({ organization_id: row.organization_id, incident_id: row.id, kind: 'acknowledged' }),
    )
    .orderBy('serial', 'desc')
    .limit(1)
    .executeTakeFirst();
  return { acknowledged: { acknowledged_by: last?.actor_name ?? null } };
}

async function addWrites(
  tx: Queries,
  writes: Writes,
  { row, stored, plan }: { row: NamedIncident; stored: Stored[]; plan: Plan },
  now: Date,
): Promise<void> {
  const incident = snapshotOf(row, now);
  const subject = stored[0]?.subject ?? threadSubject(incident);
  const details = await detailsOf(tx, row, plan);

  for (const { channel, told, changes, due, escalateAt } of plan.followers) {
    const key = {
      organization_id: row.organization_id,
      incident_id: row.id,
      channel_id: channel.id,
    };
    const deliveries = changes.map((change): Writes['deliveries'][number] => {
      const about_incident = {
        ...change,
        ...details[change.type],
        at: now.toISOString(),
        incident,
      };
      return {
        ...key,
        id: randomUUID(),
        owner_id: channel.organization_id,
        channel_label: channel.label,
        status: 'waiting',
        news: json({ ...EMPTY_BATCH, about_incident } satisfies NotificationBatch),
        weight: 0,
        due_at: now,
      };
    });
    writes.deliveries.push(...deliveries);

    const earlier = stored.find(({ channel_id }) => channel_id === channel.id);
    const checkAt = Math.min(...due, escalateAt ?? Infinity);
    writes.followers.push({
      ...key,
      subject,
      told: json(told),
      first_delivery_id: earlier?.first_delivery_id ?? deliveries[0]?.id ?? null,
      escalate_at: escalateAt ? new Date(escalateAt) : null,
      check_at: Number.isFinite(checkAt) ? new Date(checkAt) : null,
    });
  }
  for (const description of plan.escalations)
    writes.events.push([row, { kind: 'escalated', at: now, actor_name: null, description }]);
}

/** The statements do not grow in number with the incidents, of which one step of joining can open hundreds. */
async function store(services: Services, tx: Queries, writes: Writes): Promise<void> {
  for (const chunk of chunksOf(writes.deliveries))
    await tx.insertInto('deliveries').values(chunk).execute();
  for (const chunk of chunksOf(writes.followers))
    await tx
      .insertInto('incident_followers')
      .values(chunk)
      .onConflict((known) =>
        known.columns(['organization_id', 'incident_id', 'channel_id']).doUpdateSet((eb) => ({
          told: sql`excluded.told`,
          first_delivery_id: eb.ref('excluded.first_delivery_id'),
          escalate_at: eb.ref('excluded.escalate_at'),
          check_at: eb.ref('excluded.check_at'),
        })),
      )
      .execute();
  await addEvents(tx, writes.events);
  const byChannel = new Map(writes.deliveries.map((each) => [each.channel_id, each]));
  for (const delivery of byChannel.values()) {
    await releaseNext(services, tx, delivery);
    services.live.hint('update', 'notification', delivery.owner_id, []);
  }
}

/** Takes the transaction that changed the incidents, so that neither is there without the other. */
export async function tellFollowers(
  services: Services,
  tx: Queries,
  organizationId: string,
  ids: string[],
  worsened = new Set<string>(),
): Promise<void> {
  const channels = await channelsInUse(tx, organizationId);
  if (!channels.length) return;
  const stored = await tx
    .selectFrom('incident_followers')
    .selectAll()
    .where('organization_id', '=', organizationId)
    .where(among('incident_id', ids))
    .execute();
  const mayTakeUp = worsened.size && channels.some(({ follows }) => follows === 'incidents');
  if (!stored.length && !mayTakeUp) return;

  const own = tx.selectFrom('incidents').where('organization_id', '=', organizationId);
  const now = services.now();
  const writes: Writes = { deliveries: [], followers: [], events: [] };
  for (const row of await fetchNamed(own.where(among('id', ids)).orderBy('number'))) {
    const its = stored.filter(({ incident_id }) => incident_id === row.id);
    const told = new Map(its.map((each) => [each.channel_id, each.told]));
    const plan = planFor(row, channels, told, worsened.has(row.id), now.getTime());
    await addWrites(tx, writes, { row, stored: its, plan }, now);
  }
  await store(services, tx, writes);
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
