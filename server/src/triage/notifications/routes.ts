import { entityId, total } from '@redoubt/shared-contracts/envelope';
import {
  channelBody,
  deliveriesQuery,
  delivery,
  deliveryFilters,
  notificationChannel,
  previewBody,
  templatePreview,
} from '@redoubt/shared-contracts/notifications';
import { z } from 'zod';
import { manager, member } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import { listChannels, removeChannel, saveChannel } from './channels';
import { countDeliveries, listDeliveries, testChannel } from './deliveries';
import { previewTemplate } from './formats/preview';

const CHANNELS = '/organization/notification-preferences';
const DELIVERIES = '/organization/notification-deliveries';

export function notificationRoutes(app: App, services: Services): void {
  const analyst = member('analyst');
  const oneChannel = { body: z.object({ entity_id: entityId }) };

  app.get(
    CHANNELS,
    route(
      member('analyst', { manage: true }),
      "The organization's notification channels",
      z.array(notificationChannel),
    ),
    async (request) => ok(await listChannels(services, scopeOf(request))),
  );

  app.put(
    CHANNELS,
    route(manager, 'Add or change a notification channel', notificationChannel, {
      body: channelBody,
    }),
    async (request) => ok(await saveChannel(services, scopeOf(request), request.body)),
  );

  app.delete(
    CHANNELS,
    route(manager, 'Remove a notification channel', z.null(), oneChannel),
    async (request) => {
      await removeChannel(services, scopeOf(request), request.body.entity_id);
      return ok(null);
    },
  );

  app.post(
    `${CHANNELS}/test`,
    route(manager, 'Send a test message, and answer how it went', delivery, oneChannel),
    async (request) => ok(await testChannel(services, scopeOf(request), request.body.entity_id)),
  );

  app.post(
    `${CHANNELS}/preview`,
    route(manager, "Fill in a webhook's template with a sample message", templatePreview, {
      body: previewBody,
    }),
    (request) => ok(previewTemplate(services, scopeOf(request).organization, request.body)),
  );

  app.get(
    DELIVERIES,
    route(analyst, 'A page of the delivery log, newest first', z.array(delivery), {
      querystring: deliveriesQuery,
    }),
    async (request) => ok(await listDeliveries(services, scopeOf(request), request.query)),
  );

  app.get(
    `${DELIVERIES}/count`,
    route(analyst, 'How many deliveries match', total, { querystring: deliveryFilters }),
    async (request) => ok(await countDeliveries(services, scopeOf(request), request.query)),
  );
}
