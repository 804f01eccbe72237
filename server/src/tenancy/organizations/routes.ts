import { signInPolicy } from '@redoubt/shared-contracts/identity';
import {
  createOrganizationBody,
  organization,
  organizationSummary,
  updateOrganizationBody,
  type Organization,
} from '@redoubt/shared-contracts/organizations';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { member, signedIn } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, organizationInHeader, scopeOf } from '../../identity/access/enforce';
import { accessibleOrganizations } from '../../identity/access/organization-access';
import { createOrganization, updateOrganization } from './changes';
import { withDetails } from './details';
import { readSignInPolicy, saveSignInPolicy } from './sign-in-policy';

/** A key may set the Slack hook, which is a secret, but never reads it. */
function shownTo(request: FastifyRequest, details: Organization): Organization {
  const isKey = callerOf(request, 'user', 'key').kind === 'key';
  return isKey ? { ...details, slack_hook_url: '' } : details;
}

export function organizationRoutes(app: App, services: Services): void {
  const { unscoped } = services.database;

  app.get(
    '/user/organizations',
    route(
      signedIn('terms and mfa', { key: 'read', manage: true }),
      'The organizations that the caller may enter',
      z.array(organizationSummary),
    ),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      const organizations = await accessibleOrganizations(unscoped, access);
      return ok(await services.hooks.withAlertOnlyModes(unscoped, organizations));
    },
  );

  app.get(
    '/organization/all',
    route(
      signedIn('terms and mfa', { key: 'read', manage: true }),
      'Those organizations, with their contacts and counts',
      z.array(organization),
    ),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      const all = await withDetails(services, await accessibleOrganizations(unscoped, access));
      return ok(all.map((details) => shownTo(request, details)));
    },
  );

  app.post(
    '/organization',
    route(
      signedIn('terms and mfa', { manage: true }),
      'Create an organization, as an admin of the platform or of a provider',
      organization,
      { body: createOrganizationBody },
    ),
    async (request) => {
      const creator = {
        ...callerOf(request, 'user', 'key'),
        currentId: organizationInHeader(request),
      };
      return ok(shownTo(request, await createOrganization(services, creator, request.body)));
    },
  );

  app.put(
    '/organization',
    route(
      member('admin', { organizationFrom: ['body', 'entity_id'], manage: true }),
      'Change an organization',
      organization,
      { body: updateOrganizationBody },
    ),
    async (request) => {
      const { access } = callerOf(request, 'user', 'key');
      const details = await updateOrganization(services, access, scopeOf(request), request.body);
      return ok(shownTo(request, details));
    },
  );

  app.get(
    '/organization/sign_in_policy',
    route(member('viewer'), 'What an organization requires of a sign-in', signInPolicy),
    async (request) => ok(await readSignInPolicy(services, scopeOf(request))),
  );

  app.put(
    '/organization/sign_in_policy',
    route(member('admin'), 'Require MFA, or stop requiring it', signInPolicy, {
      body: signInPolicy,
    }),
    async (request) => ok(await saveSignInPolicy(services, scopeOf(request), request.body)),
  );
}
