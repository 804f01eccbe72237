import { RELEASE_LIMITS } from '@redoubt/shared-contracts/limits';
import {
  promoteBody,
  publishBody,
  release,
  releaseChange,
  remoteFailure,
  remoteFailureBody,
  rollbackBody,
  stageBody,
  stagedRelease,
} from '@redoubt/shared-contracts/releases';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Actor } from '../../core/audit/audit';
import { publisher, signedIn } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { callerOf, organizationInHeader } from '../../identity/access/enforce';
import { promote, publish, rollBack, stage } from './changes';
import { listFailures, recordFailure } from './failures';
import { listReleases, listStaged } from './list';

/** Base64 takes a third more, and the description some. */
const bodyLimit = RELEASE_LIMITS.megabytes * 1.5 * 2 ** 20;

const actorOf = (request: FastifyRequest): Actor => callerOf(request, 'user', 'key').actor;

function publisherRoutes(app: App, services: Services): void {
  app.get(
    '/remotes',
    route(publisher, 'Every release of every remote', z.array(release)),
    async (request) => ok(await listReleases(services, actorOf(request))),
  );

  app.post(
    '/remotes',
    {
      ...route(publisher, "Publish a remote's build", releaseChange, { body: publishBody }),
      bodyLimit,
    },
    async (request) => ok(await publish(services, actorOf(request), request.body)),
  );

  app.post(
    '/remotes/stage',
    route(publisher, 'Give a published release to chosen organizations only', releaseChange, {
      body: stageBody,
    }),
    async (request) => ok(await stage(services, actorOf(request), request.body)),
  );

  app.post(
    '/remotes/promote',
    route(publisher, 'Give a staged release to everyone', releaseChange, { body: promoteBody }),
    async (request) => ok(await promote(services, actorOf(request), request.body)),
  );

  app.post(
    '/remotes/rollback',
    route(
      publisher,
      'Withdraw a staged release, or put an earlier release of a remote back in use',
      releaseChange,
      { body: rollbackBody },
    ),
    async (request) => ok(await rollBack(services, actorOf(request), request.body)),
  );

  app.get(
    '/remotes/failures',
    route(publisher, 'The failures of one release, most frequent first', z.array(remoteFailure), {
      querystring: remoteFailureBody.pick({ name: true, version: true }),
    }),
    async (request) => ok(await listFailures(services, actorOf(request), request.query)),
  );
}

function shellRoutes(app: App, services: Services): void {
  app.get(
    '/remotes/staged',
    route(
      signedIn('none'),
      "The staged releases of the caller's organizations",
      z.array(stagedRelease),
    ),
    async (request) => ok(await listStaged(services, callerOf(request, 'user'))),
  );

  app.post(
    '/remotes/failures',
    route(signedIn('none'), 'Report that a remote failed to load or to render', z.null(), {
      body: remoteFailureBody,
    }),
    async (request) => {
      const caller = callerOf(request, 'user');
      await recordFailure(services, caller, organizationInHeader(request), request.body);
      return ok(null);
    },
  );
}

export function releaseRoutes(app: App, services: Services): void {
  publisherRoutes(app, services);
  shellRoutes(app, services);
}
