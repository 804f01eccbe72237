import { entityId, total } from '@redoubt/shared-contracts/envelope';
import {
  createHostGroupBody,
  groupPreview,
  hostGroup,
  previewHostGroupBody,
  updateHostGroupBody,
} from '@redoubt/shared-contracts/host-groups';
import { z } from 'zod';
import { configurationReader, manager, reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { nameFilter, namesQuery } from '../editing/paging';
import { countGroups, listGroups, previewGroup, removeGroup, saveGroup } from './groups';

export function hostGroupRoutes(app: App, services: Services): void {
  app.get(
    '/hostgroup',
    route(configurationReader, 'A page of host groups, by priority', z.array(hostGroup), {
      querystring: namesQuery,
    }),
    async (request) => ok(await listGroups(services, scopeOf(request), request.query)),
  );

  app.get(
    '/hostgroup/count',
    route(configurationReader, 'How many host groups match', total, { querystring: nameFilter }),
    async (request) => ok(await countGroups(services, scopeOf(request), request.query)),
  );

  app.post(
    '/hostgroup/preview',
    route(reader, 'The hosts that a group would have', groupPreview, {
      body: previewHostGroupBody,
    }),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      return ok(await previewGroup(services, scopeOf(request), access, request.body));
    },
  );

  app.post(
    '/hostgroup',
    route(manager, 'Add a host group', hostGroup, { body: createHostGroupBody }),
    async (request) => ok(await saveGroup(services, scopeOf(request), request.body)),
  );

  app.put(
    '/hostgroup',
    route(manager, 'Change the given fields of a host group', hostGroup, {
      body: updateHostGroupBody,
    }),
    async (request) => ok(await saveGroup(services, scopeOf(request), request.body)),
  );

  app.delete(
    '/hostgroup',
    route(manager, 'Delete a host group that no rule uses', z.null(), {
      body: z.object({ entity_id: entityId }),
    }),
    async (request) => {
      await removeGroup(services, scopeOf(request), request.body.entity_id);
      return ok(null);
    },
  );
}
