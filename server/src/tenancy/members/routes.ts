import { entityId } from '@redoubt/shared-contracts/envelope';
import { providerFootprint } from '@redoubt/shared-contracts/footprint';
import {
  changeRoleBody,
  footprint,
  importBody,
  importPreview,
  importResult,
  inviteBody,
  member as listedMember,
  memberBody,
  removeMemberBody,
} from '@redoubt/shared-contracts/members';
import { z } from 'zod';
import { answersCsv, sendCsv } from '../../core/exports/csv';
import { member } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import { forbidden, notFound } from '../../core/http/api-error';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import { readFootprint } from '../footprint/of-member';
import { readProviderFootprint } from '../footprint/of-provider';
import { accessRows } from './access-export';
import { changeRole, removeMember, resetMemberMfa } from './changes';
import { invite, resendInvitation } from './invite';
import { inviteList, previewList } from './invite-list';
import { listMembers } from './list';

const viewer = member('viewer', { organizationFrom: ['params', 'id'], manage: true });
const manager = member('admin', { organizationFrom: ['params', 'id'], manage: true });
const admin = member('admin', { organizationFrom: ['params', 'id'] });
const params = z.object({ id: entityId });

export function memberRoutes(app: App, services: Services): void {
  app.get(
    '/organization/:id/user',
    route(viewer, 'Members and invitations, by name', z.array(listedMember), { params }),
    async (request) =>
      ok(await listMembers(services, scopeOf(request), callerOf(request, 'user', 'key'))),
  );

  app.post(
    '/organization/:id/user',
    route(manager, 'Invite someone', listedMember, { params, body: inviteBody }),
    async (request) => ok(await invite(services, scopeOf(request), request.body)),
  );

  app.put(
    '/organization/:id/user',
    route(manager, 'Change the role or the customers of a member or an invitation', listedMember, {
      params,
      body: changeRoleBody,
    }),
    async (request) => {
      const caller = callerOf(request, 'user', 'key');
      await changeRole(services, scopeOf(request), caller.access, request.body);
      const members = await listMembers(services, scopeOf(request), caller);
      const changed = members.find(
        ({ entity_id }) => entity_id === request.body.user_id.toLowerCase(),
      );
      if (!changed) throw notFound('The user');
      return ok(changed);
    },
  );

  app.delete(
    '/organization/:id/user',
    route(manager, 'Remove a member, or withdraw an invitation', z.null(), {
      params,
      body: removeMemberBody,
    }),
    async (request) => {
      const { kind, access } = callerOf(request, 'user', 'key');
      // A footprint can hold wider keys, and single sign-on.
      if (kind === 'key' && (request.body.revoke_footprint || request.body.footprint_choices))
        throw forbidden(
          'caller_forbidden',
          'Only a signed-in admin can revoke what someone set up',
        );
      await removeMember(services, scopeOf(request), access, request.body);
      return ok(null);
    },
  );

  app.post(
    '/organization/:id/user/resend',
    route(manager, 'Send an invitation again, with a new link', listedMember, {
      params,
      body: memberBody,
    }),
    async (request) => ok(await resendInvitation(services, scopeOf(request), request.body.user_id)),
  );

  app.post(
    '/organization/:id/user/reset_mfa',
    route(admin, "Turn off a member's MFA, and end their sessions", z.null(), {
      params,
      body: memberBody,
    }),
    async (request) => {
      await resetMemberMfa(
        services,
        scopeOf(request),
        callerOf(request, 'user'),
        request.body.user_id,
      );
      return ok(null);
    },
  );

  app.post(
    '/organization/:id/user/import',
    route(admin, 'Invite everyone in a pasted list', importResult, { params, body: importBody }),
    async (request) =>
      ok(
        await inviteList(
          services,
          scopeOf(request),
          callerOf(request, 'user').access,
          request.body,
        ),
      ),
  );

  app.post(
    '/organization/:id/user/import/preview',
    route(admin, 'Whom a pasted list would invite, and as what', importPreview, {
      params,
      body: importBody,
    }),
    async (request) =>
      ok(
        await previewList(
          services,
          scopeOf(request),
          callerOf(request, 'user').access,
          request.body,
        ),
      ),
  );

  app.get(
    '/organization/:id/user/:user_id/footprint',
    route(admin, 'What would outlast removing a member', footprint, {
      params: params.extend({ user_id: entityId }),
    }),
    async (request) => ok(await readFootprint(services, scopeOf(request), request.params.user_id)),
  );

  app.get(
    '/organization/:id/provider_footprint',
    route(admin, 'What would outlast moving a client away from its provider', providerFootprint, {
      params,
    }),
    async (request) => ok(await readProviderFootprint(services, scopeOf(request))),
  );

  app.get(
    '/organization/:id/access_export',
    {
      config: { access: admin },
      schema: {
        summary: 'Everyone who can reach the organization, as CSV',
        params,
        response: answersCsv,
      },
    },
    async (request, reply) =>
      sendCsv(reply, 'access', await accessRows(services, scopeOf(request))),
  );
}
