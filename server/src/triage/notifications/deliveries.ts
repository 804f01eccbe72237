import { randomUUID } from 'node:crypto';
import type { Total } from '@redoubt/shared-contracts/envelope';
import type {
  deliveriesQuery,
  Delivery,
  deliveryFilters,
} from '@redoubt/shared-contracts/notifications';
import type { SelectQueryBuilder } from 'kysely';
import type { z } from 'zod';
import { audit } from '../../core/audit/audit';
import { pageOf, totalOf } from '../../core/database/queries';
import type { Tables } from '../../core/database/tables';
import { json } from '../../core/database/text';
import { notFound } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { isoOrNull } from '../../core/time';
import { withinLimit, withManaged, type Scope } from '../../identity/access/scope';
import { findChannel } from './channels';
import { EMPTY_BATCH } from './items';
import { subjectOf } from './message';
import { sendDelivery } from './send';

type Log = SelectQueryBuilder<Tables, 'deliveries', object>;
type Filters = z.output<typeof deliveryFilters>;

const WAITS_IN_LINE = 'Earlier messages to this channel have not been sent yet';

/** What the organization's own channels were sent, which for a provider includes its clients' alerts. */
async function readLog<Result>(
  { database }: Services,
  scope: Scope,
  { channel_id, status }: Filters,
  read: (log: Log) => Promise<Result>,
): Promise<Result> {
  const { organization } = scope;
  const reached = withinLimit(scope, await withManaged(database.unscoped, organization));
  return database.scoped(reached, (tx) => {
    let log = tx.selectFrom('deliveries').where('owner_id', '=', organization.entity_id);
    if (channel_id) log = log.where('channel_id', '=', channel_id);
    if (status?.length) log = log.where('status', 'in', status);
    return read(log);
  });
}

async function fetchDeliveries(log: Log): Promise<Delivery[]> {
  const rows = await log
    .innerJoin('organizations', 'organizations.id', 'organization_id')
    .selectAll('deliveries')
    .select('name as organization_name')
    .orderBy('serial', 'desc')
    .execute();
  return rows.map((row) => ({
    ...row,
    entity_id: row.id,
    subject: subjectOf(row.news, row.organization_name),
    detail: row.incident_id && row.status === 'waiting' ? WAITS_IN_LINE : row.detail,
    due_at: row.due_at.toISOString(),
    sent_at: isoOrNull(row.sent_at),
  }));
}

export function listDeliveries(
  services: Services,
  scope: Scope,
  query: z.output<typeof deliveriesQuery>,
): Promise<Delivery[]> {
  return readLog(services, scope, query, (log) => fetchDeliveries(pageOf(log, query)));
}

export function countDeliveries(
  services: Services,
  scope: Scope,
  filters: Filters,
): Promise<Total> {
  return readLog(services, scope, filters, totalOf);
}

/** Sent at once and without retries, since someone is waiting to see what happens. */
export async function testChannel(
  services: Services,
  scope: Scope,
  channelId: string,
): Promise<Delivery> {
  const { database, now } = services;
  const [organizationId, id] = [scope.organization.entity_id, randomUUID()];
  await database.scoped([organizationId], async (tx) => {
    const { label } = await findChannel(tx, scope, channelId);
    await tx
      .insertInto('deliveries')
      .values({
        organization_id: organizationId,
        id,
        owner_id: organizationId,
        channel_id: channelId,
        channel_label: label,
        status: 'queued',
        news: json(EMPTY_BATCH),
        due_at: now(),
      })
      .execute();
    await audit(tx, organizationId, {
      action: 'notification_channel.tested',
      actor: scope.actor,
      at: now(),
      targetId: channelId,
      after: { label },
    });
  });
  await sendDelivery(services, { organizationId, id }, 1);
  const [delivery] = await readLog(services, scope, {}, (log) =>
    fetchDeliveries(log.where('deliveries.id', '=', id)),
  );
  if (!delivery) throw notFound('The delivery');
  return delivery;
}
