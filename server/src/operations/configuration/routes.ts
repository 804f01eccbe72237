import {
  appliedConfiguration,
  applyBody,
  configurationDocument,
  configurationPlan,
  planBody,
} from '@redoubt/shared-contracts/configuration';
import { CONFIGURATION_LIMITS } from '@redoubt/shared-contracts/limits';
import type { FastifyRequest } from 'fastify';
import { FairSemaphore, type WaitLimit } from '../../core/fair-semaphore';
import { keyWith } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import { ApiError } from '../../core/http/api-error';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { MINUTE } from '../../core/time';
import type { KeyCaller } from '../../identity/access/callers';
import { callerOf } from '../../identity/access/enforce';
import { applyConfiguration, planConfiguration } from './apply';
import { exportConfiguration } from './export';

const access = keyWith('manage');
const bodyLimit = CONFIGURATION_LIMITS.megabytes * 2 ** 20;

const WAIT_LIMIT: WaitLimit = {
  ms: 2 * MINUTE,
  error: () =>
    new ApiError(
      429,
      'The server is busy with other configuration files. Try again shortly.',
      { code: 'too_fast' },
      { 'retry-after': '30' },
    ),
};

export function configurationRoutes(app: App, services: Services): void {
  /** Two at a time, and one for an organization, so that they leave the database to others too. */
  const running = new FairSemaphore(2, 1);

  async function inTurn<Result>(
    request: FastifyRequest,
    work: (caller: KeyCaller) => Promise<Result>,
  ): Promise<Result> {
    const caller = callerOf(request, 'key');
    const release = await running.acquire(caller.organizationId, WAIT_LIMIT);
    return work(caller).finally(release);
  }

  app.get(
    '/configuration',
    route(
      access,
      "The configuration of the key's organization and its customers, without secrets",
      configurationDocument,
    ),
    async (request) => ok(await inTurn(request, (caller) => exportConfiguration(services, caller))),
  );

  app.post(
    '/configuration/plan',
    {
      ...route(
        access,
        'What applying a configuration file would change, or its mistakes',
        configurationPlan,
        { body: planBody },
      ),
      bodyLimit,
    },
    async (request) =>
      ok(await inTurn(request, (caller) => planConfiguration(services, caller, request.body))),
  );

  app.post(
    '/configuration/apply',
    {
      ...route(access, 'Apply a configuration file, as it was planned', appliedConfiguration, {
        body: applyBody,
      }),
      bodyLimit,
    },
    async (request) =>
      ok(await inTurn(request, (caller) => applyConfiguration(services, caller, request.body))),
  );
}
