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
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { countFindings, listFindings } from './findings';
import { countGroups, getGroup, listGroups, type Queue } from './queue';
import { dismissGroup, reopenGroup } from './triage';

export function alertRoutes(app: App, services: Services, variant: Variant): void {
  const queueOf = (request: FastifyRequest): Queue => ({ ...scopeOf(request), variant });

  app.get(
    '/alerts/grouped/paginated',
    {
      config: { access: reader },
      schema: {
        summary: 'A page of alert groups',
        querystring: alertsQuery,
        response: answers(z.array(alertGroup)),
      },
    },
    async (request) => ok(await listGroups(services, queueOf(request), request.query)),
  );

  app.get(
    '/alerts/grouped/count',
    {
      config: { access: reader },
      schema: {
        summary: 'How many alert groups match',
        querystring: alertFilters,
        response: answers(total),
      },
    },
    async (request) => ok(await countGroups(services, queueOf(request), request.query)),
  );

  app.get(
    '/alerts/grouped/:entity_id',
    {
      config: { access: reader },
      schema: {
        summary: 'One alert group, open or dismissed',
        params: z.object({ entity_id: entityId }),
        querystring: scopeQuery,
        response: answers(alertGroup),
      },
    },
    async (request) => ok(await getGroup(services, queueOf(request), request.params.entity_id)),
  );

  app.get(
    '/collapsed-alerts/paginated',
    {
      config: { access: reader },
      schema: {
        summary: 'A page of the findings of the groups that match',
        querystring: collapsedAlertsQuery,
        response: answers(z.array(collapsedAlert)),
      },
    },
    async (request) => ok(await listFindings(services, queueOf(request), request.query)),
  );

  app.get(
    '/collapsed-alerts/count',
    {
      config: { access: reader },
      schema: {
        summary: 'How many findings the groups that match have',
        querystring: collapsedAlertFilters,
        response: answers(total),
      },
    },
    async (request) => ok(await countFindings(services, queueOf(request), request.query)),
  );

  app.post(
    '/alerts/dismiss',
    {
      config: { access: responder },
      schema: {
        summary: 'Dismiss an alert group',
        querystring: scopeQuery,
        body: dismissBody,
        response: answers(alertGroup),
      },
    },
    async (request) => ok(await dismissGroup(services, queueOf(request), request.body)),
  );

  app.post(
    '/alerts/reopen',
    {
      config: { access: responder },
      schema: {
        summary: 'Reopen a dismissed alert group',
        querystring: scopeQuery,
        body: reopenBody,
        response: answers(alertGroup),
      },
    },
    async (request) => ok(await reopenGroup(services, queueOf(request), request.body.entity_id)),
  );
}
