import {
  effectiveSettings,
  rollout,
  settingsBody,
  settingsQuery,
  withheld,
  withheldQuery,
} from '@redoubt/shared-contracts/settings';
import { leavingAlertOnly, plannedChange } from '@redoubt/shared-contracts/settings-preview';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { configurationReader, manager, reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, scopeOf } from '../../identity/access/enforce';
import type { OrganizationAccess } from '../../identity/access/organization-access';
import { changeSettings } from './changes';
import { readEffectiveValues } from './effective-values';
import { previewChange } from './preview';
import { readRollout } from './rollout';
import { readWithheld } from './withheld';

const accessOf = (request: FastifyRequest): OrganizationAccess =>
  callerOf(request, 'user', 'key').access;

export function settingsRoutes(app: App, services: Services): void {
  app.get(
    '/settings',
    route(configurationReader, 'Each setting, and where its value comes from', effectiveSettings, {
      querystring: settingsQuery,
    }),
    async (request) =>
      ok(await readEffectiveValues(services, scopeOf(request), accessOf(request), request.query)),
  );

  app.put(
    '/settings',
    route(manager, 'Change, reset or lock settings in one layer', effectiveSettings, {
      body: settingsBody,
    }),
    async (request) => {
      await changeSettings(services, scopeOf(request), request.body);
      return ok(
        await readEffectiveValues(services, scopeOf(request), accessOf(request), request.body),
      );
    },
  );

  app.get(
    '/settings/rollout',
    route(reader, 'How many agents have applied their present policy', rollout),
    async (request) => ok(await readRollout(services, scopeOf(request))),
  );

  app.get(
    '/settings/withheld',
    route(reader, 'What alert-only mode kept from being stopped in the last 7 days', withheld, {
      querystring: withheldQuery,
    }),
    async (request) =>
      ok(await readWithheld(services, scopeOf(request), accessOf(request), request.query)),
  );

  app.post(
    '/settings/preview',
    route(
      reader,
      'The hosts that a change would take out of alert-only mode',
      z.array(leavingAlertOnly),
      { body: plannedChange },
    ),
    async (request) =>
      ok(await previewChange(services, scopeOf(request), accessOf(request), request.body)),
  );
}
