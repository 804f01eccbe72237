/** What tests need of the feed of events, also those that cover every route and every table. */
import { randomUUID } from 'node:crypto';
import type { FeedEvent } from '@redoubt/shared-contracts/events';
import { ANALYSTS, MANAGE_KEYS, MANAGERS, READERS, type RouteTable } from './callers';
import type { Client } from './client';
import { eventually } from './eventually';
import type { TestServer } from './harness';

export const DESTINATIONS = '/organization/feed-destinations';

export const FEED_ROUTES: RouteTable = [
  [READERS, ['GET /events']],
  [[...ANALYSTS, ...MANAGE_KEYS], [`GET ${DESTINATIONS}`]],
  [MANAGERS, [`PUT ${DESTINATIONS}`, `POST ${DESTINATIONS}/test`, `DELETE ${DESTINATIONS}`]],
];

/** Without `destination`, it names one that does not exist. */
export function feedRequest(route: string, destination: string = randomUUID()): object {
  return route.includes(DESTINATIONS) ? { entity_id: destination } : {};
}

/** Gives a destination that is paused, at an address that the server refuses to call. */
export async function fillFeedTables(server: TestServer, organizationId: string, label = 'Name') {
  const { entity_id } = await server.owner.in(organizationId).put(DESTINATIONS, {
    kind: 'splunk_hec',
    label,
    address: 'https://127.0.0.1:1',
    token: randomUUID(),
    enabled: false,
  });
  await server.database.unscoped
    .insertInto('feed_trims')
    .values({ organization_id: organizationId, position: 0, head: 0 })
    .execute();
  return entity_id as string;
}

/** Every page after the cursor. */
export async function readAll(reader: Client, after?: string, given: Record<string, string> = {}) {
  const events: FeedEvent[] = [];
  for (;;) {
    const cursor = events.at(-1)?.cursor ?? after;
    const query = new URLSearchParams({
      per_page: '500',
      ...given,
      ...(cursor && { after: cursor }),
    });
    const page = await reader.get(`/events?${query}`);
    if (!page.length) return events;
    events.push(...page);
  }
}

/** Each call gives what is new since the last. */
export function follow(reader: Client, given?: Record<string, string>) {
  let cursor: string | undefined;
  return async (prefix = '') => {
    const events = await readAll(reader, cursor, given);
    cursor = events.at(-1)?.cursor ?? cursor;
    return events.filter(({ type }) => type.startsWith(prefix));
  };
}

/** Waits until the organization's first destination is like this. */
export function destinationBecomes(reader: Client, expected: object) {
  return eventually(async () => {
    const [destination] = await reader.get(DESTINATIONS);
    expect(destination).toMatchObject(expected);
    return destination;
  });
}
