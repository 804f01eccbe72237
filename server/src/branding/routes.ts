import {
  brand,
  brandSettings,
  saveBrandBody,
  saveLogoBody,
} from '@redoubt/shared-contracts/branding';
import { entityId } from '@redoubt/shared-contracts/envelope';
import { organizationLogo } from '@redoubt/shared-contracts/organizations';
import { z } from 'zod';
import { anyone, member } from '../access/access';
import { scopeOf } from '../access/enforce';
import { answers, ok } from '../http/answers';
import type { App } from '../http/create-app';
import type { Services } from '../services';
import { findBrandSettings, findLogo, saveBrand, saveLogo } from './changes';
import { brandOfOrganization } from './find-brand';

const named = z.object({ organization_id: entityId.optional() });
const adminByQuery = member('admin', { organizationFrom: ['query', 'organization_id'] });
const adminByBody = member('admin', { organizationFrom: ['body', 'organization_id'] });

export function brandingRoutes(app: App, services: Services): void {
  app.get(
    '/brand',
    {
      config: { access: anyone },
      schema: {
        summary: "The look that an organization's users see",
        querystring: named.required(),
        response: answers(brand.nullable()),
      },
    },
    async (request) =>
      ok(await brandOfOrganization(services.database.unscoped, request.query.organization_id)),
  );

  app.get(
    '/organization/brand',
    {
      config: { access: adminByQuery },
      schema: {
        summary: "A provider's brand settings",
        querystring: named,
        response: answers(brandSettings),
      },
    },
    async (request) => ok(await findBrandSettings(services, scopeOf(request))),
  );

  app.put(
    '/organization/brand',
    {
      config: { access: adminByBody },
      schema: {
        summary: "Change a provider's brand",
        body: saveBrandBody,
        response: answers(brandSettings),
      },
    },
    async (request) => ok(await saveBrand(services, scopeOf(request), request.body)),
  );

  app.get(
    '/organization/logo',
    {
      config: {
        access: member('viewer', { key: 'read', organizationFrom: ['query', 'organization_id'] }),
      },
      schema: {
        summary: "An organization's logo",
        querystring: named,
        response: answers(organizationLogo),
      },
    },
    async (request) => ok(await findLogo(services, scopeOf(request))),
  );

  app.post(
    '/organization/logo',
    {
      config: { access: adminByBody },
      schema: { summary: 'Set the logo', body: saveLogoBody, response: answers(organizationLogo) },
    },
    async (request) => ok(await saveLogo(services, scopeOf(request), request.body.file)),
  );

  app.delete(
    '/organization/logo',
    {
      config: { access: adminByQuery },
      schema: {
        summary: 'Remove the logo',
        querystring: named,
        response: answers(organizationLogo),
      },
    },
    async (request) => ok(await saveLogo(services, scopeOf(request), null)),
  );
}
