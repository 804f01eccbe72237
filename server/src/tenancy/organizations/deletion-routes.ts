import { entityId } from '@redoubt/shared-contracts/envelope';
import { deletedOrganization, organization } from '@redoubt/shared-contracts/organizations';
import { z } from 'zod';
import { member, signedIn } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { deleteOrganization, listDeleted, restoreOrganization } from './deletion';
import { detailsOf } from './details';

const params = z.object({ id: entityId });

export function deletionRoutes(app: App, services: Services): void {
  app.delete(
    '/organization/:id',
    route(
      member('admin', { organizationFrom: ['params', 'id'], manage: true }),
      'Delete an organization, as an admin of its provider or of the platform',
      z.null(),
      { params },
    ),
    async (request) => {
      await deleteOrganization(services, callerOf(request, 'user', 'key').access, scopeOf(request));
      return ok(null);
    },
  );

  app.get(
    '/organization/deleted',
    route(
      signedIn('terms and mfa'),
      'The deleted organizations that the caller may restore',
      z.array(deletedOrganization),
    ),
    async (request) => ok(await listDeleted(services, callerOf(request, 'user').access)),
  );

  app.post(
    '/organization/:id/restore',
    route(signedIn('terms and mfa'), 'Restore one of those', organization, { params }),
    async (request) => {
      const caller = callerOf(request, 'user');
      await restoreOrganization(services, caller, request.params.id);
      return ok(await detailsOf(services, caller.access, request.params.id));
    },
  );
}
