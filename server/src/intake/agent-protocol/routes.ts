import {
  AGENT_API,
  enrollBody,
  enrollment,
  placedIn,
  placement,
  policyPart,
  policyPartBody,
  pollAnswer,
  pollBody,
} from '@redoubt/shared-contracts/agent-protocol';
import { z } from 'zod';
import { enrolledAgent, keyWith } from '../../core/http/access';
import { answers, ok, route } from '../../core/http/answers';
import type { App } from '../../core/http/create-app';
import { sendJson } from '../../core/http/send-json';
import { statedBytes } from '../../core/overload/backlog';
import type { Services } from '../../core/services';
import { callerOf } from '../../identity/access/enforce';
import { enroll } from './enroll';
import { organizationFor } from './placement';
import { PolicyText } from './policy-text';
import { pollAnswerer } from './poll';
import { bodyLimit, reportsRoute } from './reports-route';

/** A whole fleet's polls are held at once, so only those beyond this count towards a backlog. */
const MAX_USUAL_POLL_BYTES = 256 * 1024;

export function agentProtocolRoutes(app: App, services: Services): void {
  const answerPoll = pollAnswerer(services);
  const policyText = new PolicyText(services);

  app.post(
    `${AGENT_API}/enroll`,
    route(keyWith('enroll'), "Trade an enrolment key for an agent's own credential", enrollment, {
      body: enrollBody,
    }),
    async (request) => ok(await enroll(services, callerOf(request, 'key'), request.body)),
  );

  app.post(
    `${AGENT_API}/placement`,
    route(keyWith('enroll'), 'Learn where a host would be enrolled. It changes nothing', placedIn, {
      body: placement,
    }),
    async (request) => {
      const key = callerOf(request, 'key');
      const { unscoped } = services.database;
      return ok(await organizationFor(unscoped, key, request.body.customer));
    },
  );

  app.post(
    `${AGENT_API}/check`,
    route(enrolledAgent, 'Learn whether the credential is accepted. It changes nothing', z.null()),
    async () => ok(null),
  );

  app.post(
    `${AGENT_API}/poll`,
    {
      config: { access: enrolledAgent },
      bodyLimit,
      schema: {
        summary: 'Show a sign of life, and fetch the policy and commands',
        body: pollBody,
        response: answers(pollAnswer),
      },
      onRequest(request, reply, done) {
        const bytes = Math.min(statedBytes(request) ?? 0, bodyLimit);
        if (bytes > MAX_USUAL_POLL_BYTES)
          services.load.largePolls.reserve(callerOf(request, 'agent').organizationId, bytes, reply);
        done();
      },
    },
    async (request, reply) => {
      const caller = callerOf(request, 'agent');
      const { offer, ...answer } = await answerPoll(caller, request.body, reply.raw);
      return offer ? sendJson(reply, await policyText.answer(caller, offer, answer)) : ok(answer);
    },
  );

  app.post(
    `${AGENT_API}/policy-part`,
    route(enrolledAgent, 'Fetch one part of a large policy', policyPart, { body: policyPartBody }),
    async (request, reply) =>
      sendJson(reply, await policyText.part(callerOf(request, 'agent'), request.body.digest)),
  );

  void app.register(async (own: App) => reportsRoute(own, services));
}
