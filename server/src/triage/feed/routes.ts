import { feedEvent, feedQuery } from '@redoubt/shared-contracts/events';
import { z } from 'zod';
import { reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import { readFeed } from './read';

export function feedRoutes(app: App, services: Services): void {
  app.get(
    '/events',
    route(reader, 'The next page of the feed of events, oldest first', z.array(feedEvent), {
      querystring: feedQuery,
    }),
    async (request) => ok(await readFeed(services, scopeOf(request), request.query)),
  );
}
