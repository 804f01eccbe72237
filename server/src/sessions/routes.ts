import { entityId } from '@redoubt/shared-contracts/envelope';
import { activeSession, renewal } from '@redoubt/shared-contracts/sessions';
import { z } from 'zod';
import { signedIn } from '../access/access';
import { callerOf } from '../access/enforce';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { listSessions, logOut, renewSession, revokeSession } from './manage';

export function sessionRoutes(app: App, services: Services): void {
  app.post(
    '/logout',
    {
      config: { access: signedIn('none') },
      schema: { summary: 'End this session', response: answers(z.null()) },
    },
    async (request) => {
      await logOut(services, callerOf(request, 'user'));
      return ok(null);
    },
  );

  app.post(
    '/session/renew',
    {
      config: { access: signedIn('none') },
      schema: { summary: 'Extend this session, up to the maximum', response: answers(renewal) },
    },
    async (request) => ok(await renewSession(services, callerOf(request, 'user'))),
  );

  app.get(
    '/sessions',
    {
      config: { access: signedIn('terms') },
      schema: { summary: "The user's active sessions", response: answers(z.array(activeSession)) },
    },
    async (request) => ok(await listSessions(services, callerOf(request, 'user'))),
  );

  app.delete(
    '/sessions/:entity_id',
    {
      config: { access: signedIn('terms') },
      schema: {
        summary: "End one of the user's sessions",
        params: z.object({ entity_id: entityId }),
        response: answers(z.null()),
      },
    },
    async (request) => {
      await revokeSession(services, callerOf(request, 'user'), request.params.entity_id);
      return ok(null);
    },
  );
}
