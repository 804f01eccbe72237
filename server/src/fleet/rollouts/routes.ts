import { entityId, scopeQuery, total } from '@redoubt/shared-contracts/envelope';
import {
  resumeRolloutBody,
  agentRollout,
  rolloutHost,
  rolloutHostFilters,
  rolloutHostsQuery,
  rolloutPreview,
  rolloutPreviewBody,
  rolloutsPageQuery,
  rolloutsQuery,
  startRolloutBody,
} from '@redoubt/shared-contracts/rollouts';
import { z } from 'zod';
import { member, reader } from '../../core/http/access';
import { ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import type { Services } from '../../core/services';
import { scopeOf } from '../../identity/access/enforce';
import { cancelRollout, pauseRollout, resumeRollout, startRollout } from './changes';
import {
  countRolloutHosts,
  countRollouts,
  getRollout,
  listRolloutHosts,
  listRollouts,
} from './list';
import { previewRollout } from './plan';

const admin = member('admin');
const one = { params: z.object({ entity_id: entityId }), querystring: scopeQuery };

export function rolloutRoutes(app: App, services: Services): void {
  app.get(
    '/rollouts',
    route(reader, 'A page of rollouts, the newest first', z.array(agentRollout), {
      querystring: rolloutsPageQuery,
    }),
    async (request) => ok(await listRollouts(services, scopeOf(request), request.query)),
  );

  app.get(
    '/rollouts/count',
    route(reader, 'How many rollouts match', total, { querystring: rolloutsQuery }),
    async (request) => ok(await countRollouts(services, scopeOf(request), request.query)),
  );

  app.post(
    '/rollouts/preview',
    route(admin, 'Which hosts a rollout would take, and which not', rolloutPreview, {
      querystring: scopeQuery,
      body: rolloutPreviewBody,
    }),
    async (request) => ok(await previewRollout(services, scopeOf(request), request.body)),
  );

  app.post(
    '/rollouts',
    route(admin, 'Start to upgrade agents in stages', agentRollout, {
      querystring: scopeQuery,
      body: startRolloutBody,
    }),
    async (request) => ok(await startRollout(services, scopeOf(request), request.body)),
  );

  app.get(
    '/rollouts/:entity_id',
    route(reader, 'One rollout', agentRollout, one),
    async (request) => ok(await getRollout(services, scopeOf(request), request.params.entity_id)),
  );

  app.get(
    '/rollouts/hosts',
    route(reader, 'A page of the hosts of rollouts, failures first', z.array(rolloutHost), {
      querystring: rolloutHostsQuery,
    }),
    async (request) => ok(await listRolloutHosts(services, scopeOf(request), request.query)),
  );

  app.get(
    '/rollouts/hosts/count',
    route(reader, 'How many of the hosts of rollouts match', total, {
      querystring: rolloutHostFilters,
    }),
    async (request) => ok(await countRolloutHosts(services, scopeOf(request), request.query)),
  );

  app.post(
    '/rollouts/:entity_id/pause',
    route(admin, 'Send no more upgrades until it is resumed', agentRollout, one),
    async (request) => ok(await pauseRollout(services, scopeOf(request), request.params.entity_id)),
  );

  app.post(
    '/rollouts/:entity_id/resume',
    route(admin, 'Go on with a paused or halted rollout', agentRollout, {
      ...one,
      body: resumeRolloutBody,
    }),
    async (request) =>
      ok(await resumeRollout(services, scopeOf(request), request.params.entity_id, request.body)),
  );

  app.post(
    '/rollouts/:entity_id/cancel',
    route(admin, 'End a rollout. Upgraded hosts stay upgraded', agentRollout, one),
    async (request) =>
      ok(await cancelRollout(services, scopeOf(request), request.params.entity_id)),
  );
}
