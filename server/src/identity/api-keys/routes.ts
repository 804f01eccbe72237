import { apiKey, deleteApiKeyBody, saveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import { entityId } from '@redoubt/shared-contracts/envelope';
import { z } from 'zod';
import { member } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { isPlatformAdmin } from '../access/account';
import { callerOf, scopeOf } from '../access/enforce';
import { deleteKey, saveKey } from './changes';
import { listKeys } from './list';

const admin = member('admin', { organizationFrom: ['params', 'id'], manage: true });
const params = z.object({ id: entityId });

export function apiKeyRoutes(app: App, services: Services): void {
  app.get(
    '/organization/:id/api_keys',
    route(admin, 'API keys, newest first', z.array(apiKey), { params }),
    async (request) => ok(await listKeys(services, scopeOf(request))),
  );

  app.post(
    '/organization/:id/api_keys',
    route(admin, 'Make or change an API key', apiKey, { params, body: saveApiKeyBody }),
    async (request) => {
      const caller = callerOf(request, 'user', 'key');
      const byPlatformAdmin =
        caller.kind === 'user' && isPlatformAdmin(services.config, caller.account);
      return ok(await saveKey(services, scopeOf(request), request.body, byPlatformAdmin));
    },
  );

  app.delete(
    '/organization/:id/api_keys',
    route(admin, 'Delete an API key and its children', z.null(), {
      params,
      body: deleteApiKeyBody,
    }),
    async (request) => {
      await deleteKey(services, scopeOf(request), request.body);
      return ok(null);
    },
  );
}
