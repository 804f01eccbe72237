import { entityId } from '@redoubt/shared-contracts/envelope';
import {
  feedDestination,
  feedDestinationBody,
  feedDestinationTest,
} from '@redoubt/shared-contracts/feed-destinations';
import { z } from 'zod';
import { manager, member } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import { removeDestination, saveDestination, testDestination } from './changes';
import { listDestinations } from './list';

const PATH = '/organization/feed-destinations';

export function feedDestinationRoutes(app: App, services: Services): void {
  const watcher = member('analyst', { manage: true });
  const named = { body: z.object({ entity_id: entityId }) };

  app.get(
    PATH,
    route(
      watcher,
      'Where the feed of events is pushed, and how far behind each push is',
      z.array(feedDestination),
    ),
    async (request) => ok(await listDestinations(services, scopeOf(request))),
  );

  app.put(
    PATH,
    route(manager, 'Add, change or pause a destination of the feed', feedDestination, {
      body: feedDestinationBody,
    }),
    async (request) => ok(await saveDestination(services, scopeOf(request), request.body)),
  );

  app.post(
    `${PATH}/test`,
    route(manager, 'Send a test event, and answer how it went', feedDestinationTest, named),
    async (request) =>
      ok(await testDestination(services, scopeOf(request), request.body.entity_id)),
  );

  app.delete(
    PATH,
    route(manager, 'Remove a destination of the feed', z.null(), named),
    async (request) => {
      await removeDestination(services, scopeOf(request), request.body.entity_id);
      return ok(null);
    },
  );
}
