import { setTimeout as sleep } from 'node:timers/promises';
import type { FeedEvent, feedQuery } from '@redoubt/shared-contracts/events';
import type { z } from 'zod';
import { among } from '../../core/database/queries';
import type { Row } from '../../core/database/tables';
import { ApiError } from '../../core/http/api-error';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';
import type { Scope } from '../../identity/access/scope';
import { catchUp } from '../incidents/joining/worker';
import { badCursor, readCursor, writeCursor, type Place } from './cursor';
import { numberEvents, positionAt, readHead } from './numbering';
import { readStored } from './stored';
import { subjectOf } from './subjects';

/** Incidents follow their alerts in transactions of their own. One customer's must not hold up the page. */
const INCIDENTS_WAIT = SECOND;

function latestTrimBeyond(trims: Row<'feed_trims'>[], position: number): number {
  return Math.max(0, ...trims.filter((trim) => trim.position > position).map(({ head }) => head));
}

async function refuseFuture({ database, now }: Services, { position }: Place): Promise<void> {
  if (position <= positionAt(now()) || position <= (await readHead(database.unscoped))) return;
  throw badCursor(
    'cursor_foreign',
    "This cursor is ahead of the feed and of the server's clock. Leave it out to read from the start",
  );
}

export async function readFeed(
  services: Services,
  { organization, organizationIds }: Scope,
  { after, per_page, scope }: z.output<typeof feedQuery>,
): Promise<FeedEvent[]> {
  const feed = `${organization.entity_id} ${scope}`;
  const place = after === undefined ? undefined : readCursor(feed, after);
  if (place) await refuseFuture(services, place);
  await Promise.race([
    catchUp(services, organizationIds, INCIDENTS_WAIT).catch((err: unknown) =>
      services.log.warn({ err }, 'Joining alerts failed'),
    ),
    sleep(INCIDENTS_WAIT, undefined, { ref: false }),
  ]);
  await numberEvents(services, organizationIds);

  const { events, trims } = await services.database.scoped(organizationIds, async (tx) => ({
    events: await readStored(tx, organizationIds, place?.position ?? 0, per_page),
    // After the events, so that a removal between the two statements is noticed.
    trims: await tx
      .selectFrom('feed_trims')
      .selectAll()
      .where(among('organization_id', organizationIds))
      .execute(),
  }));
  if (place && latestTrimBeyond(trims, place.position) > place.knownTrim) {
    throw new ApiError(
      410,
      'This cursor is older than retention: events after it have been removed. Leave out "after" to read from the oldest that is kept.',
      { field: 'after', code: 'cursor_expired' },
    );
  }
  return events.map((event) => {
    const { id, position, type, organization_id, at, actor_name, description, note } = event;
    return {
      id,
      cursor: writeCursor(feed, { position, knownTrim: latestTrimBeyond(trims, position) }),
      type,
      organization_id,
      at: at.toISOString(),
      actor_name,
      description,
      note,
      data: subjectOf(event).data,
    };
  });
}
