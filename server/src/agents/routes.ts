import { agent, agentFilters, agentsQuery } from '@redoubt/shared-contracts/agents';
import { total } from '@redoubt/shared-contracts/envelope';
import { z } from 'zod';
import { reader } from '../access/access';
import { scopeOf } from '../access/enforce';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { countAgents, listAgents } from './list';

export function agentRoutes(app: App, services: Services): void {
  app.get(
    '/agents',
    {
      config: { access: reader },
      schema: {
        summary: 'A page of agents',
        querystring: agentsQuery,
        response: answers(z.array(agent)),
      },
    },
    async (request) => ok(await listAgents(services, scopeOf(request), request.query)),
  );

  app.get(
    '/agents/count',
    {
      config: { access: reader },
      schema: {
        summary: 'How many agents match',
        querystring: agentFilters,
        response: answers(total),
      },
    },
    async (request) => ok(await countAgents(services, scopeOf(request), request.query)),
  );
}
