import { entityId } from '@redoubt/shared-contracts/envelope';
import {
  addRuntimeBody,
  runtime,
  runtimeChange,
  runtimePartBody,
} from '@redoubt/shared-contracts/runtimes';
import { z } from 'zod';
import { platformAdmin } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf } from '../../identity/access/enforce';
import { storePart } from './parts';
import { addRuntime, listRuntimes, removeRuntime } from './store';

export function runtimeRoutes(app: App, services: Services): void {
  app.get(
    '/runtimes',
    route(platformAdmin, "The Nodes that were added for the agent's downloads", z.array(runtime)),
    async () => ok(await listRuntimes(services)),
  );

  app.post(
    '/runtimes/parts',
    route(platformAdmin, 'Upload a part of a runtime', runtimePartBody.omit({ content: true }), {
      body: runtimePartBody,
    }),
    async ({ body: { upload_id, number, content } }) => {
      await storePart(services, upload_id, number, Buffer.from(content, 'base64'));
      return ok({ upload_id, number });
    },
  );

  app.post(
    '/runtimes',
    route(platformAdmin, 'Check an uploaded runtime, and put it in use', runtimeChange, {
      body: addRuntimeBody,
    }),
    async (request) =>
      ok(await addRuntime(services, callerOf(request, 'user').actor, request.body)),
  );

  app.delete(
    '/runtimes/:entity_id',
    route(platformAdmin, 'Remove a runtime, and its download', runtime, {
      params: z.object({ entity_id: entityId }),
    }),
    async (request) =>
      ok(await removeRuntime(services, callerOf(request, 'user').actor, request.params.entity_id)),
  );
}
