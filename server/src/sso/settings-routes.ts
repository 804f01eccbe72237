import { entityId } from '@redoubt/shared-contracts/envelope';
import {
  identityProvider,
  saveIdentityProviderBody,
  ssoGrant,
  ssoTestResult,
} from '@redoubt/shared-contracts/identity';
import { z } from 'zod';
import { member, signedIn } from '../access/access';
import { callerOf, scopeOf } from '../access/enforce';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { readProvider, removeProvider, saveProvider, testProvider } from './settings';

const named = z.object({ organization_id: entityId.optional() });
const admin = member('admin', { organizationFrom: [['body', 'query'], 'organization_id'] });

export function ssoSettingsRoutes(app: App, services: Services): void {
  app.get(
    '/organization/identity_provider',
    {
      config: { access: member('admin', { organizationFrom: ['query', 'organization_id'] }) },
      schema: {
        summary: "An organization's identity provider, or null",
        querystring: named,
        response: answers(identityProvider.nullable()),
      },
    },
    async (request) => ok(await readProvider(services, scopeOf(request))),
  );

  app.post(
    '/organization/identity_provider',
    {
      config: { access: admin },
      schema: {
        summary: "Make or replace an organization's identity provider",
        querystring: named,
        body: saveIdentityProviderBody,
        response: answers(identityProvider),
      },
    },
    async (request) => {
      const { reach } = callerOf(request, 'user');
      return ok(await saveProvider(services, scopeOf(request), reach, request.body));
    },
  );

  app.delete(
    '/organization/identity_provider',
    {
      config: { access: admin },
      schema: {
        summary: 'Remove an identity provider, with its links and sessions',
        querystring: named,
        body: named,
        response: answers(z.null()),
      },
    },
    async (request) => {
      await removeProvider(services, scopeOf(request));
      return ok(null);
    },
  );

  app.post(
    '/oauth/test',
    {
      config: { access: signedIn('terms and mfa') },
      schema: {
        summary: 'Test an identity provider, as an admin of its organization',
        body: ssoGrant,
        response: answers(ssoTestResult),
      },
    },
    async (request) => ok(await testProvider(services, callerOf(request, 'user'), request.body)),
  );
}
