import { entityId, total } from '@redoubt/shared-contracts/envelope';
import {
  createScriptPolicyBody,
  previewScriptPolicyBody,
  scriptPolicy,
  scriptPolicyPreview,
  scriptPolicyTest,
  testScriptPolicyBody,
  updateScriptPolicyBody,
} from '@redoubt/shared-contracts/script-policies';
import { z } from 'zod';
import { configurationReader, manager, reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { removeFromOrder } from '../editing/ordered';
import { nameFilter, namesQuery } from '../editing/paging';
import { countRules, listRules, saveRule } from './policies';
import { previewRule } from './preview';
import { testCommand } from './tester';

export function scriptPolicyRoutes(app: App, services: Services): void {
  app.get(
    '/script_policy',
    route(configurationReader, 'A page of script rules, by priority', z.array(scriptPolicy), {
      querystring: namesQuery,
    }),
    async (request) => ok(await listRules(services, scopeOf(request), request.query)),
  );

  app.get(
    '/script_policy/count',
    route(configurationReader, 'How many script rules match', total, { querystring: nameFilter }),
    async (request) => ok(await countRules(services, scopeOf(request), request.query)),
  );

  app.post(
    '/script_policy/preview',
    route(reader, 'The recent runs that a rule would have decided', scriptPolicyPreview, {
      body: previewScriptPolicyBody,
    }),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      return ok(await previewRule(services, scopeOf(request), access, request.body));
    },
  );

  app.post(
    '/script_policy/test',
    route(reader, 'Which rule applies to a command line on a host', scriptPolicyTest, {
      body: testScriptPolicyBody,
    }),
    async (request) => ok(await testCommand(services, scopeOf(request), request.body)),
  );

  app.post(
    '/script_policy',
    route(manager, 'Add a script rule', scriptPolicy, { body: createScriptPolicyBody }),
    async (request) => ok(await saveRule(services, scopeOf(request), request.body)),
  );

  app.put(
    '/script_policy',
    route(manager, 'Change the given fields of a script rule', scriptPolicy, {
      body: updateScriptPolicyBody,
    }),
    async (request) => ok(await saveRule(services, scopeOf(request), request.body)),
  );

  app.delete(
    '/script_policy',
    route(manager, 'Delete a script rule', z.null(), { body: z.object({ entity_id: entityId }) }),
    async (request) => {
      await removeFromOrder(services, scopeOf(request), 'script_policies', request.body.entity_id);
      return ok(null);
    },
  );
}
