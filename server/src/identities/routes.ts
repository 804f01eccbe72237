import { entityId } from '@redoubt/shared-contracts/envelope';
import { loginMethods } from '@redoubt/shared-contracts/identity';
import { z } from 'zod';
import { accountHolder, signedIn } from '../access/access';
import { callerOf } from '../access/enforce';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { listLoginMethods, removeLoginMethod } from './login-methods';

export function identityRoutes(app: App, services: Services): void {
  app.get(
    '/social',
    {
      config: { access: signedIn('terms') },
      schema: { summary: "The user's linked accounts", response: answers(loginMethods) },
    },
    async (request) => ok(await listLoginMethods(services, callerOf(request, 'user'))),
  );

  app.delete(
    '/social/:entity_id',
    {
      config: { access: accountHolder },
      schema: {
        summary: 'Unlink an account',
        params: z.object({ entity_id: entityId }),
        response: answers(z.null()),
      },
    },
    async (request) => {
      await removeLoginMethod(services, callerOf(request, 'user'), request.params.entity_id);
      return ok(null);
    },
  );
}
