import {
  alertFilters,
  alertGroup,
  alertsQuery,
  collapsedAlert,
  collapsedAlertFilters,
  collapsedAlertsQuery,
  dismissBody,
  reopenBody,
} from '@redoubt/shared-contracts/alerts';
import { entityId, scopeQuery, total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { reader, responder } from '../access/access';
import { scopeOf } from '../access/enforce';
import { ok, route } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { countFindings, listFindings } from './findings';
import { countGroups, getGroup, listGroups, type Queue } from './queue';
import { dismissGroup, reopenGroup } from './triage';

export function alertRoutes(app: App, services: Services, variant: Variant): void {
  const queueOf = (request: FastifyRequest): Queue => ({ ...scopeOf(request), variant });

  app.get(
    '/alerts/grouped/paginated',
    route(reader, 'A page of alert groups', z.array(alertGroup), { querystring: alertsQuery }),
    async (request) => ok(await listGroups(services, queueOf(request), request.query)),
  );

  app.get(
    '/alerts/grouped/count',
    route(reader, 'How many alert groups match', total, { querystring: alertFilters }),
    async (request) => ok(await countGroups(services, queueOf(request), request.query)),
  );

  app.get(
    '/alerts/grouped/:entity_id',
    route(reader, 'One alert group, open or dismissed', alertGroup, {
      params: z.object({ entity_id: entityId }),
      querystring: scopeQuery,
    }),
    async (request) => ok(await getGroup(services, queueOf(request), request.params.entity_id)),
  );

  app.get(
    '/collapsed-alerts/paginated',
    route(reader, 'A page of the findings of the groups that match', z.array(collapsedAlert), {
      querystring: collapsedAlertsQuery,
    }),
    async (request) => ok(await listFindings(services, queueOf(request), request.query)),
  );

  app.get(
    '/collapsed-alerts/count',
    route(reader, 'How many findings the groups that match have', total, {
      querystring: collapsedAlertFilters,
    }),
    async (request) => ok(await countFindings(services, queueOf(request), request.query)),
  );

  app.post(
    '/alerts/dismiss',
    route(responder, 'Dismiss an alert group', alertGroup, {
      querystring: scopeQuery,
      body: dismissBody,
    }),
    async (request) => ok(await dismissGroup(services, queueOf(request), request.body)),
  );

  app.post(
    '/alerts/reopen',
    route(responder, 'Reopen a dismissed alert group', alertGroup, {
      querystring: scopeQuery,
      body: reopenBody,
    }),
    async (request) => ok(await reopenGroup(services, queueOf(request), request.body.entity_id)),
  );
}
