import {
  organizationOverview,
  overviewQuery,
  snooze,
  snoozeBody,
  taskReference,
} from '@redoubt/shared-contracts/overview';
import { z } from 'zod';
import { member, signedIn } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { readOverview } from './overview';
import { endSnooze, snoozeTask } from './snoozes';

export function overviewRoutes(app: App, services: Services): void {
  const responder = member('analyst', {
    key: 'write',
    organizationFrom: ['body', 'organization_id'],
  });

  app.get(
    '/overview',
    route(
      signedIn('terms and mfa', { key: 'read' }),
      'Hosts, recent alerts and what to do first, in each organization that the caller may enter',
      z.array(organizationOverview),
      { querystring: overviewQuery },
    ),
    async (request) =>
      ok(await readOverview(services, callerOf(request, 'user', 'key').access, request.query)),
  );

  app.put(
    '/overview/snooze',
    route(responder, 'Put a task off until a time', snooze, { body: snoozeBody }),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      return ok(await snoozeTask(services, scopeOf(request), access, request.body));
    },
  );

  app.delete(
    '/overview/snooze',
    route(responder, 'Bring back a task that was put off', z.null(), { body: taskReference }),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      await endSnooze(services, scopeOf(request), access, request.body.key);
      return ok(null);
    },
  );
}
