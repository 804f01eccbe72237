import { oneAlert } from '@redoubt/shared-contracts/alerts';
import {
  allowBody,
  allowedProcess,
  allowListFilters,
  allowListQuery,
  allowPreview,
  allowProposal,
  savedAllowance,
} from '@redoubt/shared-contracts/allow-list';
import { entityId, scopeQuery, total } from '@redoubt/shared-contracts/envelope';
import type { Variant } from '@redoubt/shared-contracts/findings';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { configurationReader, member, reader, responder } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import { listAnswer, sendJson } from '../../core/http/send-json';
import { compiled } from '../../core/http/validation';
import type { Services } from '../../core/services';
import { callerOf } from '../../identity/access/enforce';
import { queueOf } from '../alerts/routes';
import { removeEntry, saveEntry } from './changes';
import { countEntries, listEntries } from './list';
import { previewEntry } from './preview';
import { proposeEntry } from './proposal';
import { allowListScopeOf, requireHiddenAccess, type AllowListScope } from './scope';

const entrySchema = compiled(allowedProcess);
const editor = member('analyst', { key: 'write', manage: true });

/** Room for the ids of all that a preview can list. */
const bodyLimit = 5 * 1024 * 1024;

export function allowListRoutes(app: App, services: Services, variant: Variant): void {
  async function listScope(request: FastifyRequest, hidden = false): Promise<AllowListScope> {
    const { access } = callerOf(request, 'user', 'key');
    const found = await allowListScopeOf(services, queueOf(request, variant), access);
    if (hidden) requireHiddenAccess(found);
    return found;
  }

  for (const path of ['/process-list', '/process-list/for-customers', '/process-list/hidden']) {
    const hidden = path.endsWith('hidden');
    const what = hidden ? "entries that the client's own users do not see" : 'allow-list entries';
    app.get(
      path,
      route(configurationReader, `A page of ${what}`, z.array(allowedProcess), {
        querystring: allowListQuery,
      }),
      async (request, reply) => {
        const query = { ...request.query, hidden };
        const entries = await listEntries(services, await listScope(request, hidden), query);
        return sendJson(reply, listAnswer(entrySchema(), entries));
      },
    );
    app.get(
      `${path}/count`,
      route(configurationReader, `How many ${what} match`, total, {
        querystring: allowListFilters,
      }),
      async (request) =>
        ok(
          await countEntries(services, await listScope(request, hidden), {
            ...request.query,
            hidden,
          }),
        ),
    );
  }

  app.get(
    '/alerts/grouped/:entity_id/allow-proposal',
    route(reader, 'The entry that Allow starts from, for a group', allowProposal, {
      params: oneAlert,
      querystring: scopeQuery,
    }),
    async (request) =>
      ok(await proposeEntry(services, queueOf(request, variant), request.params.entity_id)),
  );

  app.post(
    '/process-list/preview',
    route(responder, 'What saving an entry would close, and whether it is broad', allowPreview, {
      body: allowBody,
    }),
    async (request) => ok(await previewEntry(services, await listScope(request), request.body)),
  );

  app.put(
    '/process-list/allow',
    {
      ...route(editor, 'Save an entry, and close the open alerts that it covers', savedAllowance, {
        body: allowBody,
      }),
      bodyLimit,
    },
    async (request) => ok(await saveEntry(services, await listScope(request), request.body)),
  );

  app.delete(
    '/process-list',
    route(editor, 'Remove an entry, or one of its further hashes', z.null(), {
      body: z.object({ entity_id: entityId }),
    }),
    async (request) => {
      await removeEntry(services, await listScope(request), request.body.entity_id);
      return ok(null);
    },
  );
}
