import {
  agent,
  agentFilters,
  agentsExportQuery,
  agentsQuery,
  agentVersions,
  fleetSettings,
  tagCount,
  updateAgentsBody,
} from '@redoubt/shared-contracts/agents';
import { entityId, scopeQuery, total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { answersCsv } from '../../core/exports/csv';
import { reader, responder } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import { listAnswer, sendJson } from '../../core/http/send-json';
import { compiled } from '../../core/http/validation';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import type { Fleet } from '../agent-queries/filters';
import { updateAgents } from './changes';
import { exportAgents } from './export';
import { countAgents, getAgent, listAgents, listTags, listVersions } from './list';
import { getFleetSettings } from './settings';

const agentSchema = compiled(agent);

/** The variant decides which mode, open alerts and suspicious processes an agent is shown with. */
export function agentRoutes(app: App, services: Services, variant: Variant): void {
  const fleetOf = (request: FastifyRequest): Fleet => ({ ...scopeOf(request), variant });

  app.get(
    '/agents',
    route(reader, 'A page of agents', z.array(agent), { querystring: agentsQuery }),
    async (request, reply) => {
      const fleet = fleetOf(request);
      const agents = await listAgents(services, fleet, request.query);
      // Each row has its host's settings, which can be 300 kB.
      const rows = services.load.slices.each(fleet.organization.entity_id, agents);
      return sendJson(reply, listAnswer(agentSchema(), rows));
    },
  );

  app.get(
    '/agents/count',
    route(reader, 'How many agents match', total, { querystring: agentFilters }),
    async (request) => ok(await countAgents(services, fleetOf(request), request.query)),
  );

  app.get(
    '/agents/tags',
    route(reader, 'The tags in use', z.array(tagCount), { querystring: scopeQuery }),
    async (request) => ok(await listTags(services, scopeOf(request))),
  );

  app.get(
    '/agents/versions',
    route(reader, 'The version on offer, and those in use', agentVersions, {
      querystring: scopeQuery,
    }),
    async (request) => ok(await listVersions(services, scopeOf(request))),
  );

  app.get(
    '/agents/settings',
    route(reader, "The organization's settings for its agents", fleetSettings),
    async (request) => ok(await getFleetSettings(services, fleetOf(request))),
  );

  app.get(
    '/agents/export',
    {
      config: { access: reader },
      schema: {
        summary: 'Every agent that matches, as CSV',
        querystring: agentsExportQuery,
        response: answersCsv,
      },
    },
    async (request, reply) => {
      await exportAgents(services, fleetOf(request), request.query, reply);
    },
  );

  app.get(
    '/agents/:agent_id',
    route(reader, 'One agent', agent, {
      params: z.object({ agent_id: entityId }),
      querystring: scopeQuery,
    }),
    async (request) => ok(await getAgent(services, fleetOf(request), request.params.agent_id)),
  );

  app.put(
    '/agents',
    route(responder, 'Rename, tag, revoke or remove agents, or reset their counters', total, {
      querystring: scopeQuery,
      body: updateAgentsBody,
    }),
    async (request) => ok(await updateAgents(services, fleetOf(request), request.body)),
  );
}
