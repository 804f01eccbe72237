import type { FeedDestination, FeedLag } from '@redoubt/shared-contracts/feed-destinations';
import { FEED_LIMITS } from '@redoubt/shared-contracts/limits';
import { sql } from 'kysely';
import { among } from '../../core/database/queries';
import type { Services } from '../../core/services';
import { isoOrNull, SECOND } from '../../core/time';
import { withinLimit, type Scope } from '../../identity/access/scope';
import { numberEvents } from '../feed/numbering';
import { eventsAfter, readStored } from '../feed/stored';
import { coveredBy } from './coverage';
import type { Destination } from './receiver';

/** A member who is limited to chosen customers is told only of theirs. */
async function lagOf(services: Services, scope: Scope, destination: Destination): Promise<FeedLag> {
  const { database, now } = services;
  const { position } = destination;
  const ids = withinLimit(scope, await coveredBy(database.unscoped, destination));
  await numberEvents(services, ids);
  return database.scoped(ids, async (tx) => {
    const [oldest] = await readStored(tx, ids, position, 1);
    if (!oldest) return { events_behind: 0, oldest_at: null, oldest_age_seconds: null };
    const { rows } = await sql<{ count: number }>`select count(*) from (
      select from organizations o, lateral (select from ${eventsAfter(position)} offset 0) as later
      where ${among('o.id', ids)} limit ${FEED_LIMITS.countedLag}) as counted`.execute(tx);
    return {
      events_behind: rows[0]?.count ?? 0,
      oldest_at: oldest.at.toISOString(),
      oldest_age_seconds: Math.max(0, Math.floor((+now() - +oldest.at) / SECOND)),
    };
  });
}

/** Never call it in a transaction. */
export async function present(
  services: Services,
  scope: Scope,
  destination: Destination,
): Promise<FeedDestination> {
  const { id, token_sealed, client_key_sealed, ...rest } = destination;
  // These may be about any customer.
  const withheld = scope.customers && {
    refused_count: 0,
    last_refusal: null,
    lost_count: 0,
    last_lost_at: null,
  };
  return {
    ...rest,
    entity_id: id,
    lag: await lagOf(services, scope, destination),
    last_delivered_at: isoOrNull(destination.last_delivered_at),
    failing_since: isoOrNull(destination.failing_since),
    last_lost_at: isoOrNull(destination.last_lost_at),
    ...withheld,
  };
}

export async function listDestinations(
  services: Services,
  scope: Scope,
): Promise<FeedDestination[]> {
  const rows = await services.database.scoped(scope.organizationIds, (tx) =>
    tx
      .selectFrom('feed_destinations')
      .selectAll()
      .where('organization_id', '=', scope.organization.entity_id)
      .orderBy('created_at')
      .orderBy('id')
      .execute(),
  );
  const destinations: FeedDestination[] = [];
  for (const row of rows) destinations.push(await present(services, scope, row));
  return destinations;
}
