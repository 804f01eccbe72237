import { agent, agentFilters, agentsQuery } from '@redoubt/shared-contracts/agents';
import { total } from '@redoubt/shared-contracts/envelope';
import { z } from 'zod';
import { reader } from '../access/access';
import { scopeOf } from '../access/enforce';
import { ok, route } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { countAgents, listAgents } from './list';

export function agentRoutes(app: App, services: Services): void {
  app.get(
    '/agents',
    route(reader, 'A page of agents', z.array(agent), { querystring: agentsQuery }),
    async (request) => ok(await listAgents(services, scopeOf(request), request.query)),
  );

  app.get(
    '/agents/count',
    route(reader, 'How many agents match', total, { querystring: agentFilters }),
    async (request) => ok(await countAgents(services, scopeOf(request), request.query)),
  );
}
