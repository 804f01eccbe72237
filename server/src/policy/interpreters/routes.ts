import { entityId, total } from '@redoubt/shared-contracts/envelope';
import {
  createExecScriptBody,
  execScript,
  interpreterUsage,
  updateExecScriptBody,
} from '@redoubt/shared-contracts/exec-scripts';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { configurationReader, employee } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf } from '../../identity/access/enforce';
import { platformScope, type Scope } from '../../identity/access/scope';
import { named, nameFilter, namesQuery, pageOfNamed } from '../editing/paging';
import {
  listInterpreters,
  listInterpreterUsage,
  removeInterpreter,
  saveInterpreter,
} from './catalogue';

export function execScriptRoutes(app: App, services: Services): void {
  const platform = (request: FastifyRequest): Promise<Scope> =>
    platformScope(services.database.unscoped, callerOf(request, 'user'));

  app.get(
    '/exec_script',
    route(
      configurationReader,
      'A page of the catalogue of interpreters, by name',
      z.array(execScript),
      {
        querystring: namesQuery,
      },
    ),
    async (request) => ok(pageOfNamed(await listInterpreters(services), request.query)),
  );

  app.get(
    '/exec_script/count',
    route(configurationReader, 'How many interpreters match', total, { querystring: nameFilter }),
    async (request) => ok({ total: named(await listInterpreters(services), request.query).length }),
  );

  app.get(
    '/exec_script/sightings',
    route(
      employee,
      'How often each interpreter has been seen, in all organizations',
      z.array(interpreterUsage),
    ),
    async (request) => ok(await listInterpreterUsage(services, await platform(request))),
  );

  app.post(
    '/exec_script',
    route(employee, 'Add an interpreter', execScript, { body: createExecScriptBody }),
    async (request) => ok(await saveInterpreter(services, await platform(request), request.body)),
  );

  app.put(
    '/exec_script',
    route(employee, 'Change the given fields of an interpreter', execScript, {
      body: updateExecScriptBody,
    }),
    async (request) => ok(await saveInterpreter(services, await platform(request), request.body)),
  );

  app.delete(
    '/exec_script',
    route(employee, 'Delete an interpreter that no rule uses', z.null(), {
      body: z.object({ entity_id: entityId }),
    }),
    async (request) => {
      await removeInterpreter(services, await platform(request), request.body.entity_id);
      return ok(null);
    },
  );
}
