import { signInPolicy } from '@redoubt/shared-contracts/identity';
import {
  createOrganizationBody,
  organization,
  organizationSummary,
  updateOrganizationBody,
} from '@redoubt/shared-contracts/organizations';
import { z } from 'zod';
import { member, signedIn } from '../access/access';
import { callerOf, organizationInHeader, scopeOf } from '../access/enforce';
import { organizationsInReach } from '../access/reach';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { createOrganization, updateOrganization } from './changes';
import { withDetails } from './details';
import { readSignInPolicy, saveSignInPolicy } from './sign-in-policy';

export function organizationRoutes(app: App, services: Services): void {
  const { unscoped } = services.database;

  app.get(
    '/user/organizations',
    {
      config: { access: signedIn('terms and mfa', { key: 'read' }) },
      schema: {
        summary: 'The organizations that the caller may enter',
        response: answers(z.array(organizationSummary)),
      },
    },
    async (request) =>
      ok(await organizationsInReach(unscoped, callerOf(request, 'user', 'key').reach)),
  );

  app.get(
    '/organization/all',
    {
      config: { access: signedIn('terms and mfa', { key: 'read' }) },
      schema: {
        summary: 'Those organizations, with their contacts and counts',
        response: answers(z.array(organization)),
      },
    },
    async (request) => {
      const { reach } = callerOf(request, 'user', 'key');
      return ok(await withDetails(services, await organizationsInReach(unscoped, reach)));
    },
  );

  app.post(
    '/organization',
    {
      config: { access: signedIn('terms and mfa') },
      schema: {
        summary: 'Create an organization, as an admin of the platform or of a provider',
        body: createOrganizationBody,
        response: answers(organization),
      },
    },
    async (request) => {
      const creator = { ...callerOf(request, 'user'), currentId: organizationInHeader(request) };
      return ok(await createOrganization(services, creator, request.body));
    },
  );

  app.put(
    '/organization',
    {
      config: { access: member('admin', { organizationFrom: ['body', 'entity_id'] }) },
      schema: {
        summary: 'Change an organization',
        body: updateOrganizationBody,
        response: answers(organization),
      },
    },
    async (request) =>
      ok(
        await updateOrganization(
          services,
          callerOf(request, 'user').reach,
          scopeOf(request),
          request.body,
        ),
      ),
  );

  app.get(
    '/organization/sign_in_policy',
    {
      config: { access: member('viewer') },
      schema: {
        summary: 'What an organization requires of a sign-in',
        response: answers(signInPolicy),
      },
    },
    async (request) => ok(await readSignInPolicy(services, scopeOf(request))),
  );

  app.put(
    '/organization/sign_in_policy',
    {
      config: { access: member('admin') },
      schema: {
        summary: 'Require MFA, or stop requiring it',
        body: signInPolicy,
        response: answers(signInPolicy),
      },
    },
    async (request) => ok(await saveSignInPolicy(services, scopeOf(request), request.body)),
  );
}
